#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "editor/document/auto_layout_phases.hpp"

namespace udop::editor::layered {
namespace {

constexpr double dodging_budget = 6e6;  // Wires and passages visited.
constexpr double least_trials = 300;
constexpr double clearance = 12;
constexpr std::array<double, 9> distances = {8, 16, 28, 44, 64, 90, 130, 180, 260};

// The costs are in units of a wire's rise.
constexpr double cost_of_bend = 40;
constexpr double cost_of_hit = 900;
constexpr double cost_of_depth = 8;
constexpr double cost_of_straying = 250;  // Past a box on the other side than its lane, which adds crossings.
constexpr double pull_of_lane = 6;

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

    int run(double work) {
        // A graph too large to get anywhere with is left as it is.
        if (!find_passages(work / least_trials) || boxes_in_trouble().empty()) return 0;
        const double trials = work / static_cast<double>(wires_.size() + passages_.size() + boxes_.size());

        // Pulling wires towards their lanes avoids crossings, but some wires cannot reach theirs. So try both ways.
        const std::vector<Spot> start = spots_;
        descend(trials / 3);
        const std::vector<Spot> unguided = std::exchange(spots_, start);
        const double unguided_cost = cost_;
        lanes_pull_ = true;
        descend(trials / 3);
        lanes_pull_ = false;
        descend(trials / 3);
        if (unguided_cost <= cost_) spots_ = unguided;
        return static_cast<int>(std::ranges::count_if(
            passages_, [&](const Passage& passage) { return escape(passage).depth() > clearance; }));
    }

private:
    enum class Side { none, above, below };

    /// A wire's way past a box in a column between its ends.
    struct Passage {
        LayoutArc wire;
        int box = 0;
        double first_rise = 0;
        double last_rise = 0;
        Side lane = Side::none;
    };

    /// How far a wire would have to move to clear a box.
    struct Escape {
        double up = 0;
        double down = 0;

        [[nodiscard]] double depth() const { return std::min(up, down); }
    };

    [[nodiscard]] int column_of(int box) const { return grid_.cells[box].column; }
    [[nodiscard]] double start_of(const LayoutArc& wire) const { return spots_[wire.from].y + wire.from_y; }
    [[nodiscard]] double rise_of(const LayoutArc& wire) const {
        return spots_[wire.to].y + wire.to_y - start_of(wire);
    }
    [[nodiscard]] bool is_level(const LayoutArc& wire) const { return std::abs(rise_of(wire)) < 0.5; }

    /// Moves the boxes that are in trouble, and then lets the others follow.
    void descend(double trials) {
        trials_left_ = trials;
        cost_ = cost();
        while (move_any_of(boxes_in_trouble())) continue;
        std::vector<int> all(boxes_.size());
        std::iota(all.begin(), all.end(), 0);
        while (move_any_of(all)) continue;
    }

    bool move_any_of(const std::vector<int>& boxes) {
        const double before = cost_;
        for (const int box : boxes) {
            if (trials_left_ <= 0) return false;
            for (const std::vector<int>& group : groups_around(box)) try_moving(group);
        }
        return cost_ < before;
    }

    /// The cell that the wire's link goes to from `cell`, or -1 if it has no lanes.
    [[nodiscard]] int next_lane(const LayoutArc& wire, int cell) const {
        if (cell < 0) return -1;
        for (const int step : grid_.cells[cell].out) {
            const Link& link = grid_.links[grid_.steps[step].link];
            if (link.right == wire.to && !link.backward) return grid_.steps[step].right;
        }
        return -1;
    }

    bool find_passages(double most) {
        for (const LayoutArc& wire : wires_) {
            const double start = spots_[wire.from].x + boxes_[wire.from].width;
            const double width = spots_[wire.to].x - start;
            int lane = wire.from;
            for (int column = column_of(wire.from) + 1; column < column_of(wire.to); column++) {
                lane = next_lane(wire, lane);
                for (const int box : columns_[column]) {
                    const double left = spots_[box].x - start;
                    passages_.push_back(
                        {wire, box, rise_at(left / width), rise_at((left + boxes_[box].width) / width)});
                    if (lane >= 0)
                        passages_.back().lane =
                            grid_.cells[lane].row < grid_.cells[box].row ? Side::above : Side::below;
                }
                if (static_cast<double>(passages_.size()) > most) return false;
            }
        }
        return !passages_.empty();
    }

    [[nodiscard]] Escape escape(const Passage& passage) const {
        const double first = start_of(passage.wire) + rise_of(passage.wire) * passage.first_rise;
        const double last = start_of(passage.wire) + rise_of(passage.wire) * passage.last_rise;
        const double top = spots_[passage.box].y - clearance;
        const double bottom = spots_[passage.box].y + boxes_[passage.box].height + clearance;
        return {std::max(std::max(first, last) - top, 0.0), std::max(bottom - std::min(first, last), 0.0)};
    }

    [[nodiscard]] double cost(const Passage& passage) const {
        const Escape way = escape(passage);
        const double depth = way.depth();
        const double hit = cost_of_hit * std::min(depth / clearance, 1.0) + cost_of_depth * depth;
        if (passage.lane == Side::none) return hit;
        const double astray = passage.lane == Side::above ? way.up : way.down;
        if (lanes_pull_) return hit + pull_of_lane * astray;
        return astray > depth ? hit + cost_of_straying : hit;
    }

    [[nodiscard]] double cost() const {
        double sum = 0;
        for (const LayoutArc& wire : wires_)
            if (!is_level(wire)) sum += cost_of_bend + std::abs(rise_of(wire));
        for (const Passage& passage : passages_) sum += cost(passage);
        return sum;
    }

    [[nodiscard]] std::vector<int> boxes_in_trouble() const {
        std::set<int> found;
        for (const Passage& passage : passages_)
            if (cost(passage) > 0) found.insert({passage.box, passage.wire.from, passage.wire.to});
        return {found.begin(), found.end()};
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

    /// The box with all that is level with it, with the part of that on either side, and alone.
    std::vector<std::vector<int>> groups_around(int box) {
        std::vector<std::vector<int>> groups(4, level_with(box));
        std::erase_if(groups[1], [&](int other) { return column_of(other) > column_of(box); });
        std::erase_if(groups[2], [&](int other) { return column_of(other) < column_of(box); });
        groups[3] = {box};
        groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
        return groups;
    }

    /// The distances to try, with those that would make one of the group's wires level.
    [[nodiscard]] std::vector<double> moves_for(const std::vector<int>& group) const {
        std::vector<double> moves;
        for (const double distance : distances) moves.insert(moves.end(), {distance, -distance});
        std::vector<bool> is_member(boxes_.size());
        for (const int box : group) is_member[box] = true;
        for (const LayoutArc& wire : wires_)
            if (is_member[wire.from] != is_member[wire.to] && !is_level(wire))
                moves.push_back(is_member[wire.from] ? rise_of(wire) : -rise_of(wire));
        return moves;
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
    void try_moving(const std::vector<int>& group) {
        const std::vector<Spot> before = spots_;
        double best = 0;
        for (const double distance : moves_for(group)) {
            if (trials_left_-- <= 0) break;
            move(group, distance);
            if (const double after = cost(); after < cost_ - 1) {
                cost_ = after;
                best = distance;
            }
            spots_ = before;
        }
        if (best != 0) move(group, best);
    }

    const Grid& grid_;
    const std::vector<LayoutBox>& boxes_;
    std::vector<Spot>& spots_;
    std::vector<std::vector<int>> columns_;  ///< Without the lanes.
    std::vector<LayoutArc> wires_;           ///< Those that run forwards.
    std::vector<Passage> passages_;
    bool lanes_pull_ = false;
    double cost_ = 0;
    double trials_left_ = 0;
};

}  // namespace

int dodge_wires(const Grid& grid, const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs,
                std::vector<Spot>& spots, double share) {
    return Dodger(grid, boxes, arcs, spots).run(dodging_budget * share);
}

}  // namespace udop::editor::layered
