#include "embedder/swaps.hpp"

#include <numeric>
#include <set>

namespace udop {
namespace {

struct Neighbour {
    int item = 0;
    double bytes = 0;
};

/// For each item, those that it exchanges data with, the heaviest first.
using Neighbours = std::vector<std::vector<Neighbour>>;

Neighbours neighbours_of(const SwapProblem& problem) {
    Neighbours neighbours(problem.items);
    for (const Flow& flow : problem.flows) {
        neighbours[flow.from].push_back({flow.to, flow.bytes});
        neighbours[flow.to].push_back({flow.from, flow.bytes});
    }
    for (std::vector<Neighbour>& list : neighbours)
        std::ranges::stable_sort(list, std::greater(), &Neighbour::bytes);
    return neighbours;
}

class Search {
public:
    Search(const SwapProblem& problem, const Neighbours& neighbours)
        : problem_(problem),
          neighbours_(neighbours),
          slot_of_(problem.items),
          item_in_(problem.bin_of_slot.size(), none),
          slots_of_bin_(std::ranges::max(problem.bin_of_slot) + 1) {
        std::iota(slot_of_.begin(), slot_of_.end(), 0);
        std::ranges::copy(slot_of_, item_in_.begin());
        for (int slot = 0; slot < std::ssize(item_in_); slot++)
            slots_of_bin_[problem.bin_of_slot[slot]].push_back(slot);
    }

    /// Each swap stays if `keeps` says so. It goes on while `goes_on` does.
    template <class Keeps, class GoesOn>
    std::vector<int> run(const Keeps& keeps, const GoesOn& goes_on) {
        for (bool changed = true; std::exchange(changed, false);) {
            for (int item = 0; item < problem_.items && effort_left_ > 0 && goes_on(); item++) {
                const int from = slot_of_[item];
                const int to = best_slot(item);
                if (to == none) continue;
                swap_slots(from, to);
                if (!keeps(slot_of_)) {
                    swap_slots(from, to);
                    refused_.emplace(item, to);
                }
                changed = true;
            }
        }
        return slot_of_;
    }

private:
    static constexpr std::size_t most_bins = 4, most_slots = 64;

    [[nodiscard]] int bin_of(int item) const { return problem_.bin_of_slot[slot_of_[item]]; }

    /// What the item's flows would cost in a bin. `partner` takes its place, so that they stay as far apart.
    double cost_in(int item, int bin, int partner = none) {
        effort_left_ -= std::ssize(neighbours_[item]) + 1;
        double cost = 0;
        for (const Neighbour& neighbour : neighbours_[item])
            if (const int other = bin_of(neighbour.item == partner ? item : neighbour.item); other != bin)
                cost += neighbour.bytes * problem_.distance(bin, other);
        return cost;
    }

    [[nodiscard]] std::vector<int> bins_near(int item) const {
        std::vector<int> bins;
        for (const Neighbour& neighbour : neighbours_[item]) {
            const int bin = bin_of(neighbour.item);
            if (bin != bin_of(item) && std::ranges::count(bins, bin) == 0) bins.push_back(bin);
            if (bins.size() == most_bins) break;
        }
        return bins;
    }

    int best_slot(int item) {
        constexpr double rounding = 1e-9;
        const int home = bin_of(item);
        const double now = cost_in(item, home);
        int best = none;
        double best_gain = problem_.least_gain;
        for (const int bin : bins_near(item)) {
            if (cost_in(item, bin) >= now)
                continue;  // If only the partner gains, it will find this swap itself.
            const std::vector<int>& slots = slots_of_bin_[bin];
            for (std::size_t step = 0; step < std::min(slots.size(), most_slots); step++) {
                const int slot = slots[(step + item * most_slots) % slots.size()];
                const int partner = item_in_[slot];
                if (!problem_.may_move(item, slot) || refused_.contains({item, slot}) ||
                    (partner != none && !problem_.may_move(partner, slot_of_[item])))
                    continue;
                const double before = now + (partner == none ? 0 : cost_in(partner, bin));
                const double after =
                    cost_in(item, bin, partner) + (partner == none ? 0 : cost_in(partner, home, item));
                if (before - after <= best_gain + before * rounding) continue;
                best = slot;
                best_gain = before - after;
            }
        }
        return best;
    }

    void swap_slots(int a, int b) {
        std::swap(item_in_[a], item_in_[b]);
        for (const int slot : {a, b})
            if (item_in_[slot] != none) slot_of_[item_in_[slot]] = slot;
    }

    const SwapProblem& problem_;
    const Neighbours& neighbours_;
    std::vector<int> slot_of_;
    std::vector<int> item_in_;
    std::vector<std::vector<int>> slots_of_bin_;
    std::set<std::pair<int, int>> refused_;  ///< Items and slots.
    long effort_left_ = 4'000'000;
};

}  // namespace

std::vector<int> swap_closer(const SwapProblem& problem) {
    if (problem.items == 0) return {};
    const Neighbours neighbours = neighbours_of(problem);
    bool has_swapped = false;
    std::vector<int> bold =
        Search(problem, neighbours)
            .run([&](const std::vector<int>&) { return has_swapped = true; }, [] { return true; });
    if (!has_swapped || problem.accepts(bold)) return bold;

    long trials = 1;
    const auto accepts = [&](const std::vector<int>& slots) {
        trials++;
        return problem.accepts(slots);
    };
    return Search(problem, neighbours).run(accepts, [&] { return trials < problem.most_trials; });
}

}  // namespace udop
