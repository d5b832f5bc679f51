#include "profiler/tiling_search.hpp"

#include <bit>
#include <utility>

#include "model/planning/hardware.hpp"

namespace udop {
namespace {

/// Goes along 1, 2, 3, 4, 6, 8, 12 …, where two rungs double a value.
long climbed(long value, long rungs) {
    const auto power_within = [](long limit) {
        return static_cast<long>(std::bit_floor(static_cast<unsigned long>(limit)));
    };
    if (value == 1 && rungs > 0) return 2;
    for (; rungs > 0; rungs--) {
        const long power = power_within(value);
        value = value < power * 3 / 2 ? power * 3 / 2 : power * 2;
    }
    for (; rungs < 0 && value > 1; rungs++) {
        const long power = power_within(value - 1);
        value = value > power * 3 / 2 ? power * 3 / 2 : power;
    }
    return value;
}

/// A direction in which to change a tiling: each number is -1, 0 or 1.
struct Move {
    long depth = 0;
    Point tile;
};

/// What counts most comes first: the width of a column and the depth, which together decide what must stay in the cache.
std::vector<Move> moves_from(const Tiling& tiling) {
    const int rank = tiling.tile.rank(), width = std::min(1, rank - 1);
    const auto along = [&](int axis, long direction, long depth = 0) {
        Move move{depth, Point::filled(rank, 0)};
        move.tile[axis] = direction;
        return move;
    };
    std::vector<Move> moves{along(width, 1), along(width, -1)};
    if (tiling.depth > 1)
        moves.insert(moves.end(), {along(width, 0, 1), along(width, -1, 1), along(width, 0, -1)});
    for (int axis = 0; axis < rank; axis++) {
        if (axis == width) continue;
        for (const long direction : {1, -1}) moves.push_back(along(axis, direction));
        // The same volume in another shape.
        for (const long direction : {1, -1})
            moves.emplace_back(along(axis, direction)).tile[width] = -direction;
    }
    return moves;
}

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// A trial that takes so many times as long as another of its like was held up by other programs.
constexpr double disturbed = 1.2;

struct Entrant {
    std::size_t lineup = 0;
    Tiling tiling;
    double seconds = never;      ///< The least of its trials, since other programs only ever add to a time.
    std::vector<double> rounds;  ///< Its seconds in each round of the final.
};

class Search {
public:
    Search(const TilingSpace& space, const TilingTimer& timer, double budget)
        : space_(space), timer_(timer), budget_(budget) {}

    FoundTiling run() {
        const Tiling modelled = modelled_tiling(space_.range, space_.grid, space_.workers, space_.caches);
        best_ = {0, modelled, time(0, modelled)};
        tried_.push_back(best_);
        for (std::size_t lineup = 1; lineup < space_.lineups; lineup++) challenge(lineup, modelled);
        const std::optional<std::size_t> rival = rival_lineup();

        settle(2);
        // A loop's nodes may gain more from fusion alone, which has another kind of tile.
        if (Fusable flat = space_.range; flat.size() > 1 && !is_pin(flat.pin)) {
            flat.pin.depth = 1;
            if (challenge(best_.lineup, modelled_tiling(flat, space_.grid, space_.workers, space_.caches)))
                settle(2);
        }
        settle(1);
        return decide(finalists(rival));
    }

private:
    double run_trial(std::size_t lineup, const std::optional<Tiling>& tiling) {
        const TilingTime time = timer_(lineup, tiling);
        spent_ += time.spent;
        if (tiling) trials_++;
        return time.seconds;
    }

    double time_untiled() {
        const double seconds = run_trial(0, std::nullopt);
        untiled_ = std::min(untiled_, seconds);
        return seconds;
    }

    /// A clear record may be due to a quiet moment, which the untiled nodes must then have too.
    double time(std::size_t lineup, const Tiling& tiling) {
        const double seconds = run_trial(lineup, tiling);
        if (seconds * disturbed < record_) {
            record_ = seconds;
            time_untiled();
        }
        return seconds;
    }

    /// Tells whether that is new, and now the best.
    bool challenge(std::size_t lineup, const Tiling& tiling) {
        constexpr double part_of_budget = 0.75, real_gain = 0.985;
        constexpr int most_trials = 36;
        if (spent_ > budget_ * part_of_budget || trials_ >= most_trials) return false;
        const auto is_same = [&](const Entrant& other) {
            return other.lineup == lineup && other.tiling == tiling;
        };
        if (std::ranges::any_of(tried_, is_same)) return false;
        const Entrant entrant = tried_.emplace_back(Entrant{lineup, tiling, time(lineup, tiling)});
        const bool is_better = entrant.seconds <= best_.seconds * real_gain;
        if (lineup == best_.lineup) check_for_disturbance(entrant.seconds);
        if (is_better) best_ = entrant;
        return is_better;
    }

    /// Two slow trials in a row may be the machine's fault. If the best is now slow too, they are to be made again.
    void check_for_disturbance(double seconds) {
        slow_trials_ = seconds > best_.seconds * disturbed ? slow_trials_ + 1 : 0;
        if (slow_trials_ < 2) return;
        const double control = time(best_.lineup, best_.tiling);
        const bool is_busy = control > best_.seconds * disturbed;
        if (is_busy) tried_.resize(tried_.size() - slow_trials_);
        has_withdrawn_ |= is_busy;
        // If that lasts, or the best was merely lucky, this is the pace to beat.
        if (std::exchange(was_busy_, is_busy) && is_busy) best_.seconds = control;
        slow_trials_ = 0;
    }

    void settle(long rungs) {
        while (climb(rungs) || std::exchange(has_withdrawn_, false)) continue;
    }

    /// Follows each direction as long as that helps, and tells whether any did.
    bool climb(long rungs) {
        bool has_moved = false;
        for (const Move& move : moves_from(best_.tiling))
            while (challenge(best_.lineup, moved(move, rungs))) has_moved = true;
        return has_moved;
    }

    [[nodiscard]] Tiling moved(const Move& move, long rungs) const {
        Tiling tiling = best_.tiling;
        constexpr long shortest_row = 64;
        const Fusable& range = space_.range;
        if (!range.pin.depth && tiling.depth > 1)
            tiling.depth = std::clamp(climbed(tiling.depth, move.depth * rungs), 2L, range.most_depth);
        for (int axis = 0; axis < tiling.tile.rank() && !range.pin.tile; axis++) {
            const long whole = space_.grid.extents[axis];
            long& extent = tiling.tile[axis];
            extent = climbed(extent == 0 ? whole : extent, move.tile[axis] * rungs);
            if (axis == tiling.tile.rank() - 1) extent = std::max(extent, shortest_row);
            if (extent >= whole) extent = 0;
        }
        // Leaving workers idle is fastest only while other programs have their cores.
        return range.pin.tile || keeps_busy(tiling, space_.grid, space_.workers) ? tiling : best_.tiling;
    }

    /// The next best kernels, if noise may be all that they lost by.
    [[nodiscard]] std::optional<std::size_t> rival_lineup() const {
        constexpr double close = 1.15;
        std::optional<std::size_t> rival;
        double seconds = best_.seconds * close;
        for (const Entrant& entrant : tried_) {
            if (entrant.lineup == best_.lineup || entrant.seconds >= seconds) continue;
            rival = entrant.lineup;
            seconds = entrant.seconds;
        }
        return rival;
    }

    [[nodiscard]] std::vector<Entrant> finalists(std::optional<std::size_t> rival) const {
        constexpr std::size_t most = 3;
        std::vector<Entrant> entrants = tried_;
        std::erase_if(entrants, [&](const Entrant& entrant) { return entrant.lineup != best_.lineup; });
        std::ranges::stable_sort(entrants, {}, &Entrant::seconds);
        entrants.resize(std::min(entrants.size(), rival ? most - 1 : most));
        if (rival) entrants.push_back({*rival, entrants.front().tiling});
        return entrants;
    }

    /// The trial that made a tiling the best may have been a lucky one, so the verdict rests on fresh ones.
    FoundTiling decide(std::vector<Entrant> entrants) {
        constexpr int least_rounds = 2, usual_rounds = 4, most_rounds = 10;
        constexpr double beaten = 1.1;
        constexpr double little = 0.25;
        // Short trials are the noisiest, and the cheapest to repeat.
        const auto is_due = [&](int round) {
            return round < least_rounds || (round < usual_rounds && spent_ < budget_) ||
                   (round < most_rounds && spent_ < budget_ * little);
        };
        std::vector<double> baselines;
        for (int round = 0; is_due(round); round++) {
            baselines.push_back(time_untiled());
            if (spent_ > budget_) entrants.resize(1);
            for (Entrant& entrant : entrants)
                entrant.seconds = std::min(entrant.seconds,
                                           entrant.rounds.emplace_back(time(entrant.lineup, entrant.tiling)));
            std::ranges::stable_sort(entrants, {}, &Entrant::seconds);
            while (entrants.back().seconds > entrants.front().seconds * beaten) entrants.pop_back();
        }
        const Entrant& winner = entrants.front();
        return {winner.lineup, winner.tiling, winner.seconds, ratio_of(winner, baselines)};
    }

    /// Tiling must win both at the best of times and in the typical one of the rounds that were left in peace. If there
    /// was none, it must win by more than a disturbance.
    [[nodiscard]] double ratio_of(const Entrant& entrant, const std::vector<double>& baselines) const {
        std::vector<double> ratios;
        for (std::size_t round = 0; round < baselines.size(); round++)
            if (baselines[round] <= untiled_ * disturbed &&
                entrant.rounds[round] <= entrant.seconds * disturbed)
                ratios.push_back(entrant.rounds[round] / baselines[round]);
        const double at_best = entrant.seconds / untiled_;
        return ratios.empty() ? at_best * disturbed : std::max(at_best, median_of(ratios));
    }

    const TilingSpace& space_;
    const TilingTimer& timer_;
    double budget_;
    double spent_ = 0;
    int trials_ = 0;
    int slow_trials_ = 0;  ///< The last ones, in a row.
    bool was_busy_ = false;
    bool has_withdrawn_ = false;
    double untiled_ = never;  ///< The least of its trials.
    double record_ = never;   ///< The tiled time that it was last tried beside.
    std::vector<Entrant> tried_;
    Entrant best_;
};

}  // namespace

FoundTiling search_tiling(const TilingSpace& space, const TilingTimer& timer, double budget) {
    return Search(space, timer, budget).run();
}

}  // namespace udop
