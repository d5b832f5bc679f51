#include <algorithm>
#include <array>
#include <cmath>

#include "editor/document/auto_layout_phases.hpp"

namespace udop::editor::layered {
namespace {

constexpr double budget = 4e6;  // Wires and passages visited.
constexpr double least_trials = 200;
constexpr double clearance = 12;
constexpr std::array<double, 9> distances = {8, 16, 28, 44, 64, 90, 130, 180, 260};

// The costs are in units of a wire's rise.
constexpr double cost_of_bend = 40;
constexpr double cost_of_hit = 400;
constexpr double cost_of_depth = 12;

/// The part of its rise that a wire has behind it after a part of its width. It is a cubic with level ends,
/// whose control points are half way across.
double rise_at(double across) {
    double t = across;
    for (int i = 0; i < 4; i++) t -= (1.5 * t * (1 - t) + t * t * t - across) / (1.5 - 3 * t * (1 - t));
    return t * t * (3 - 2 * t);
}

/// Climbs downhill on a cost of wires behind boxes and of wires that are not level.
class Dodger {
public:
    Dodger(const Grid& grid, const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs,
           std::vector<Spot>& spots)
        : grid_(grid), boxes_(boxes), spots_(spots), columns_(grid.columns) {
        for (std::vector<int>& column : columns_)
            std::erase_if(column, [&](int cell) { return !grid.is_box(cell); });
        for (const LayoutArc& arc : arcs)
            if (column_of(arc.from) < column_of(arc.to)) wires_.push_back(arc);
    }

    void run(double work) {
        // A graph too large to get anywhere with is left as it is.
        if (!find_passages(work / least_trials)) return;
        trials_left_ = work / static_cast<double>(wires_.size() + passages_.size() + boxes_.size());
        cost_ = cost();
        for (bool gained = true; gained;) {
            gained = false;
            for (const int box : boxes_in_trouble()) {
                if (trials_left_ <= 0) return;
                const std::vector<int> chain = level_with(box);
                if (chain.size() > 1 && try_moving(chain)) gained = true;
                if (try_moving({box})) gained = true;
            }
        }
    }

private:
    /// A wire's way past a box in a column between its ends.
    struct Passage {
        LayoutArc wire;
        int box = 0;
        double first_rise = 0;
        double last_rise = 0;
    };

    [[nodiscard]] int column_of(int box) const { return grid_.cells[box].column; }
    [[nodiscard]] double start_of(const LayoutArc& wire) const { return spots_[wire.from].y + wire.from_y; }
    [[nodiscard]] double rise_of(const LayoutArc& wire) const {
        return spots_[wire.to].y + wire.to_y - start_of(wire);
    }
    [[nodiscard]] bool is_level(const LayoutArc& wire) const { return std::abs(rise_of(wire)) < 0.5; }

    bool find_passages(double most) {
        for (const LayoutArc& wire : wires_) {
            const double start = spots_[wire.from].x + boxes_[wire.from].width;
            const double width = spots_[wire.to].x - start;
            for (int column = column_of(wire.from) + 1; column < column_of(wire.to); column++) {
                for (const int box : columns_[column]) {
                    const double left = spots_[box].x - start;
                    passages_.push_back(
                        {wire, box, rise_at(left / width), rise_at((left + boxes_[box].width) / width)});
                }
                if (static_cast<double>(passages_.size()) > most) return false;
            }
        }
        return !passages_.empty();
    }

    /// How far the box would have to move to clear the wire. Not above zero if it is clear.
    [[nodiscard]] double depth(const Passage& passage) const {
        const double first = start_of(passage.wire) + rise_of(passage.wire) * passage.first_rise;
        const double last = start_of(passage.wire) + rise_of(passage.wire) * passage.last_rise;
        const double top = spots_[passage.box].y;
        return clearance + std::min(std::max(first, last) - top,
                                    top + boxes_[passage.box].height - std::min(first, last));
    }

    [[nodiscard]] double cost() const {
        double sum = 0;
        for (const LayoutArc& wire : wires_)
            if (!is_level(wire)) sum += cost_of_bend + std::abs(rise_of(wire));
        for (const Passage& passage : passages_)
            if (const double d = depth(passage); d > 0)
                sum += cost_of_hit * std::min(d / clearance, 1.0) + cost_of_depth * d;
        return sum;
    }

    [[nodiscard]] std::vector<int> boxes_in_trouble() const {
        std::vector<int> found;
        for (const Passage& passage : passages_)
            if (depth(passage) > 0)
                found.insert(found.end(), {passage.box, passage.wire.from, passage.wire.to});
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    }

    /// The box, and those that level wires join to it.
    std::vector<int> level_with(int box) {
        std::vector<int> chain = {box};
        std::vector<bool> is_in_chain(boxes_.size());
        is_in_chain[box] = true;
        for (std::size_t known = 0; known < chain.size(); trials_left_--) {
            known = chain.size();
            for (const LayoutArc& wire : wires_) {
                if (is_in_chain[wire.from] == is_in_chain[wire.to] || !is_level(wire)) continue;
                chain.push_back(is_in_chain[wire.from] ? wire.to : wire.from);
                is_in_chain[chain.back()] = true;
            }
        }
        return chain;
    }

    /// Pushes the rest of each box's column ahead of it.
    void move(const std::vector<int>& group, double distance) {
        for (const int box : group) spots_[box].y += distance;
        for (const int box : group) {
            const std::vector<int>& column = columns_[column_of(box)];
            for (std::size_t i = 1; i < column.size(); i++) {
                const std::size_t row = distance > 0 ? i : column.size() - i;
                double& upper = spots_[column[row - 1]].y;
                double& lower = spots_[column[row]].y;
                const double least = boxes_[column[row - 1]].height + box_gap;
                if (distance > 0)
                    lower = std::max(lower, upper + least);
                else
                    upper = std::min(upper, lower - least);
            }
        }
    }

    /// Makes the best of the moves, if any is better than none.
    bool try_moving(const std::vector<int>& group) {
        const std::vector<Spot> before = spots_;
        double best = 0;
        for (const double distance : distances) {
            for (const double signed_distance : {distance, -distance}) {
                move(group, signed_distance);
                if (const double after = cost(); after < cost_ - 1) {
                    cost_ = after;
                    best = signed_distance;
                }
                spots_ = before;
                trials_left_--;
            }
        }
        if (best != 0) move(group, best);
        return best != 0;
    }

    const Grid& grid_;
    const std::vector<LayoutBox>& boxes_;
    std::vector<Spot>& spots_;
    std::vector<std::vector<int>> columns_;  ///< Without the lanes.
    std::vector<LayoutArc> wires_;           ///< Those that run forwards.
    std::vector<Passage> passages_;
    double cost_ = 0;
    double trials_left_ = 0;
};

}  // namespace

void dodge_wires(const Grid& grid, const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs,
                 std::vector<Spot>& spots, double share) {
    Dodger(grid, boxes, arcs, spots).run(budget * share);
}

}  // namespace udop::editor::layered
