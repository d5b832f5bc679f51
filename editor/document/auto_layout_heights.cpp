#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <tuple>

#include "editor/document/auto_layout_phases.hpp"

namespace udop::editor::layered {
namespace {

constexpr double lane_gap = 10;
constexpr double lane_to_box_gap = 22;
constexpr int relaxations = 60;

/// For each step, how far it is from the middle of the fans that it is part of, in steps.
std::vector<double> distances_from_middle(const Grid& grid) {
    std::vector<double> distances(grid.steps.size());
    const auto add_fan = [&](std::vector<int> fan, int Step::*far_end) {
        std::ranges::sort(fan, {}, [&](int step) { return grid.cells[grid.steps[step].*far_end].row; });
        for (double place = (1 - static_cast<double>(fan.size())) / 2; const int step : fan)
            distances[step] += std::abs(place++);
    };
    for (const Cell& cell : grid.cells) {
        add_fan(cell.in, &Step::left);
        add_fan(cell.out, &Step::right);
    }
    return distances;
}

/// For each cell, the step to its right that will be level, or -1. As in Brandes and Köpf's method, no two
/// of those cross or share a side of a cell. Long links come first: only a level wire stays in its lane.
std::vector<int> choose_level_steps(const Grid& grid) {
    const std::vector<double> distances = distances_from_middle(grid);
    std::vector<int> steps(grid.steps.size());
    std::iota(steps.begin(), steps.end(), 0);
    std::ranges::sort(steps, {}, [&](int index) {
        const Step& step = grid.steps[index];
        const Link& link = grid.links[step.link];
        const int boxes =
            static_cast<int>(grid.is_box(step.left)) + static_cast<int>(grid.is_box(step.right));
        return std::tuple(link.backward, boxes, -link.arcs, distances[index], index);
    });

    std::vector<int> level(grid.cells.size(), -1);
    std::vector<std::map<int, int>> joined_rows(grid.columns.size());
    for (const int index : steps) {
        const Step& step = grid.steps[index];
        if (grid.links[step.link].backward && (grid.is_box(step.left) || grid.is_box(step.right))) continue;
        const Cell& left = grid.cells[step.left];
        const int right_row = grid.cells[step.right].row;
        std::map<int, int>& rows = joined_rows[left.column];
        const auto below = rows.lower_bound(left.row);
        if (below != rows.end() && (below->first == left.row || below->second <= right_row)) continue;
        if (below != rows.begin() && std::prev(below)->second >= right_row) continue;
        rows.emplace(left.row, right_row);
        level[step.left] = index;
    }
    return level;
}

/// Cells that are joined by level steps move as one block. Columns keep the blocks apart, and the other steps
/// pull them together.
class Blocks {
public:
    explicit Blocks(const Grid& grid)
        : grid_(grid), block_of_(grid.cells.size(), -1), offset_(grid.cells.size()) {
        form_blocks();
        for (const std::vector<int>& column : grid.columns)
            for (std::size_t row = 1; row < column.size(); row++) keep_apart(column[row - 1], column[row]);
        std::vector<bool> has_steps(grid.links.size());
        for (const Step& step : grid.steps) {
            const Link& link = grid.links[step.link];
            pull_together(step, link.backward ? 0.1 : link.arcs);
            has_steps[step.link] = true;
        }
        for (std::size_t i = 0; i < grid.links.size(); i++) {
            const Link& link = grid.links[i];
            if (!has_steps[i]) pull_together({link.left, link.right, link.left_y, link.right_y}, 0.1);
        }
        sort_from_top();
    }

    std::vector<double> tops() && {
        std::vector<double> wishes(blocks_.size());
        for (int i = 0; i < relaxations; i++) {
            place_near(wishes);
            for (std::size_t b = 0; b < blocks_.size(); b++)
                wishes[b] = (blocks_[b].y + 2 * balance(blocks_[b])) / 3;
        }
        for (Block& block : blocks_) block.y = std::floor(block.y);
        for (int i = 0; i < 4; i++) {
            for (const int b : from_top_) settle(blocks_[b]);
            std::ranges::reverse(from_top_);
        }
        for (std::size_t cell = 0; cell < offset_.size(); cell++) offset_[cell] += blocks_[block_of_[cell]].y;
        return std::move(offset_);
    }

private:
    /// A place for one block, at a distance below another.
    struct Tie {
        int other = 0;
        double distance = 0;
        double weight = 0;
    };

    struct Block {
        double y = 0;
        std::vector<Tie> ceilings;
        std::vector<Tie> floors;
        std::vector<Tie> pulls;
    };

    void form_blocks() {
        const std::vector<int> level = choose_level_steps(grid_);
        for (const std::vector<int>& column : grid_.columns) {
            for (const int cell : column) {
                if (block_of_[cell] < 0) {
                    block_of_[cell] = static_cast<int>(blocks_.size());
                    blocks_.emplace_back();
                }
                if (level[cell] < 0) continue;
                const Step& step = grid_.steps[level[cell]];
                block_of_[step.right] = block_of_[cell];
                offset_[step.right] = offset_[cell] + step.left_y - step.right_y;
            }
        }
    }

    void keep_apart(int upper, int lower) {
        double gap = grid_.is_box(upper) ? box_gap : lane_gap;
        if (grid_.is_box(upper) != grid_.is_box(lower)) gap = lane_to_box_gap;
        const double distance = std::ceil(offset_[upper] + grid_.cells[upper].height + gap - offset_[lower]);
        blocks_[block_of_[lower]].ceilings.push_back({block_of_[upper], distance});
        blocks_[block_of_[upper]].floors.push_back({block_of_[lower], -distance});
    }

    void pull_together(const Step& step, double weight) {
        const int left = block_of_[step.left];
        const int right = block_of_[step.right];
        if (left == right) return;
        const double distance = offset_[step.left] + step.left_y - offset_[step.right] - step.right_y;
        blocks_[right].pulls.push_back({left, distance, weight});
        blocks_[left].pulls.push_back({right, -distance, weight});
    }

    void sort_from_top() {
        std::vector<std::size_t> waits_for;
        for (int b = 0; b < std::ssize(blocks_); b++) {
            waits_for.push_back(blocks_[b].ceilings.size());
            if (waits_for[b] == 0) from_top_.push_back(b);
        }
        for (std::size_t i = 0; i < from_top_.size(); i++)
            for (const Tie& floor : blocks_[from_top_[i]].floors)
                if (--waits_for[floor.other] == 0) from_top_.push_back(floor.other);
    }

    [[nodiscard]] double place_of(const Tie& tie) const { return blocks_[tie.other].y + tie.distance; }

    /// Where the pulls cancel.
    [[nodiscard]] double balance(const Block& block) const {
        double sum = 0;
        double weight = 0;
        for (const Tie& pull : block.pulls) {
            sum += place_of(pull) * pull.weight;
            weight += pull.weight;
        }
        return weight > 0 ? sum / weight : block.y;
    }

    /// Pushing blocks down parts them, and so does pushing them up. So does the mean, which favours neither.
    void place_near(const std::vector<double>& wishes) {
        std::vector<double> down = wishes;
        for (const int b : from_top_)
            for (const Tie& tie : blocks_[b].ceilings)
                down[b] = std::max(down[b], down[tie.other] + tie.distance);
        std::vector<double> up = wishes;
        for (const int b : std::views::reverse(from_top_))
            for (const Tie& tie : blocks_[b].floors) up[b] = std::min(up[b], up[tie.other] + tie.distance);
        for (std::size_t b = 0; b < blocks_.size(); b++) blocks_[b].y = (down[b] + up[b]) / 2;
    }

    /// Moves a block within the room that it has. A wire that is nearly level looks like a slip, so it snaps.
    void settle(Block& block) {
        const double middle = balance(block);
        double y = std::round(middle);
        double nearest = box_gap;
        for (const Tie& pull : block.pulls) {
            if (std::abs(place_of(pull) - middle) >= nearest) continue;
            y = place_of(pull);
            nearest = std::abs(y - middle);
        }
        for (const Tie& tie : block.ceilings) y = std::max(y, place_of(tie));
        for (const Tie& tie : block.floors) y = std::min(y, place_of(tie));
        block.y = y;
    }

    const Grid& grid_;
    std::vector<int> block_of_;
    std::vector<double> offset_;  ///< Of each cell's top from its block.
    std::vector<Block> blocks_;
    std::vector<int> from_top_;
};

}  // namespace

std::vector<double> choose_heights(const Grid& grid) { return Blocks(grid).tops(); }

}  // namespace udop::editor::layered
