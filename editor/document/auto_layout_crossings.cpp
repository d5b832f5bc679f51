#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>

#include "editor/document/auto_layout_phases.hpp"

namespace udop::editor::layered {
namespace {

constexpr double untangling_budget = 1.5e6;  // Steps, and pairs of steps, visited.
constexpr int attempts = 12;
constexpr int sweeps_per_attempt = 8;

/// Sweeps left and right, and sorts each column by where its steps come from. It starts again from other
/// orders while work is left, and keeps the best.
class Untangler {
public:
    Untangler(Grid& grid, double share) : grid_(grid), work_left_(untangling_budget * share) {
        const auto fraction = [&](int cell, double y) {
            return std::clamp(y / std::max(grid.cells[cell].height, 1.0), 0.0, 1.0) * 0.9;
        };
        for (const Step& step : grid.steps) {
            const Link& link = grid.links[step.link];
            ends_.push_back({{step.left, fraction(step.left, step.left_y)},
                             {step.right, fraction(step.right, step.right_y)},
                             link.arcs * (link.backward ? 1 : 2)});
        }
    }

    void run() {
        std::vector<int> roots(grid_.boxes);
        std::iota(roots.begin(), roots.end(), 0);
        std::ranges::stable_sort(roots, {}, [&](int box) { return grid_.cells[box].column; });
        std::minstd_rand random;
        for (int attempt = 0; attempt < attempts && goes_on(); attempt++) {
            order_by_search(roots);
            keep_if_best();
            for (int i = 0; i < sweeps_per_attempt && goes_on(); i++) {
                sweep((attempt + i) % 2 == 0);
                swap_neighbours(i % 4 >= 2);
                keep_if_best();
            }
            // std::shuffle differs between libraries.
            for (std::size_t i = 1; i < roots.size(); i++) std::swap(roots[i], roots[random() % (i + 1)]);
        }
        grid_.columns = best_;
        for (const std::vector<int>& column : grid_.columns) number(column);
    }

private:
    struct Port {
        int cell = 0;
        double fraction = 0;  ///< Of a row.
    };

    struct Ends {
        Port left;
        Port right;
        std::int64_t weight = 0;
    };

    using Side = Port Ends::*;

    [[nodiscard]] bool goes_on() const { return best_.empty() || (fewest_ > 0 && work_left_ > 0); }

    [[nodiscard]] double level(int step, Side side) const {
        const Port& port = ends_[step].*side;
        return grid_.cells[port.cell].row + port.fraction;
    }

    [[nodiscard]] const std::vector<int>& steps_towards(int cell, Side side) const {
        return side == &Ends::left ? grid_.cells[cell].in : grid_.cells[cell].out;
    }

    void number(const std::vector<int>& column) {
        for (int row = 0; const int cell : column) grid_.cells[cell].row = row++;
    }

    /// Depth first and upper ports first, which draws a tree that fans out without crossings.
    void order_by_search(const std::vector<int>& roots) {
        for (std::vector<int>& column : grid_.columns) column.clear();
        std::vector<bool> seen(grid_.cells.size());
        for (std::vector<int> stack(roots.rbegin(), roots.rend()); !stack.empty();) {
            const int cell = stack.back();
            stack.pop_back();
            if (seen[cell]) continue;
            seen[cell] = true;
            grid_.columns[grid_.cells[cell].column].push_back(cell);
            std::vector<int> out = grid_.cells[cell].out;
            std::ranges::sort(out, std::greater{},
                              [&](int step) { return std::pair(ends_[step].left.fraction, step); });
            for (const int step : out) stack.push_back(ends_[step].right.cell);
        }
        for (const std::vector<int>& column : grid_.columns) number(column);
    }

    void sweep(bool rightwards) {
        const std::size_t count = grid_.columns.size();
        for (std::size_t i = 1; i < count; i++)
            sort_column(grid_.columns[rightwards ? i : count - 1 - i],
                        rightwards ? &Ends::left : &Ends::right);
    }

    /// A cell with no step on that side keeps its row.
    void sort_column(std::vector<int>& column, Side side) {
        std::vector<std::pair<double, int>> movers;
        for (const int cell : column) {
            double sum = 0;
            double weight = 0;
            for (const int step : steps_towards(cell, side)) {
                sum += level(step, side) * static_cast<double>(ends_[step].weight);
                weight += static_cast<double>(ends_[step].weight);
            }
            if (weight > 0) movers.emplace_back(sum / weight, cell);
        }
        std::ranges::stable_sort(movers, {}, &std::pair<double, int>::first);
        for (std::size_t next = 0; int& cell : column)
            if (!steps_towards(cell, side).empty()) cell = movers[next++].second;
        number(column);
    }

    /// The crossings that would go if the two changed places, less those that would come.
    std::int64_t gain_of_swap(int upper, int lower) {
        std::int64_t gain = 0;
        for (const Side side : {&Ends::left, &Ends::right}) {
            for (const int a : steps_towards(upper, side)) {
                for (const int b : steps_towards(lower, side)) {
                    const double overlap = level(a, side) - level(b, side);
                    if (overlap != 0) gain += (overlap > 0 ? 1 : -1) * ends_[a].weight * ends_[b].weight;
                    work_left_--;
                }
            }
        }
        return gain;
    }

    /// Swapping without gain now and then leads out of some dead ends.
    void swap_neighbours(bool also_without_gain) {
        bool gained = true;
        for (int pass = 0; pass < 4 && gained && work_left_ > 0; pass++) {
            gained = false;
            for (std::vector<int>& column : grid_.columns) {
                for (std::size_t row = 1; row < column.size(); row++) {
                    const std::int64_t gain = gain_of_swap(column[row - 1], column[row]);
                    if (gain < 0 || (gain == 0 && !(also_without_gain && pass == 0))) continue;
                    std::swap(grid_.cells[column[row - 1]].row, grid_.cells[column[row]].row);
                    std::swap(column[row - 1], column[row]);
                    gained = true;
                }
            }
        }
    }

    /// Counts the pairs of steps whose ends are in opposite orders, with a Fenwick tree.
    [[nodiscard]] std::int64_t crossings_after(const std::vector<int>& column) const {
        struct Line {
            double left;
            double right;
            std::int64_t weight;
        };
        std::vector<Line> lines;
        std::vector<double> rights;
        for (const int cell : column) {
            for (const int step : grid_.cells[cell].out) {
                lines.push_back({level(step, &Ends::left), level(step, &Ends::right), ends_[step].weight});
                rights.push_back(lines.back().right);
            }
        }
        std::ranges::sort(lines, {}, [](const Line& line) { return std::pair(line.left, line.right); });
        std::ranges::sort(rights, std::greater{});
        std::vector<std::int64_t> sums(lines.size() + 1);
        std::int64_t crossings = 0;
        for (const Line& line : lines) {
            const std::ptrdiff_t lower =
                std::ranges::lower_bound(rights, line.right, std::greater{}) - rights.begin();
            for (std::ptrdiff_t i = lower; i > 0; i -= i & -i) crossings += sums[i] * line.weight;
            for (std::ptrdiff_t i = lower + 1; i < std::ssize(sums); i += i & -i) sums[i] += line.weight;
        }
        return crossings;
    }

    void keep_if_best() {
        std::int64_t crossings = 0;
        for (const std::vector<int>& column : grid_.columns) crossings += crossings_after(column);
        work_left_ -= 8 * static_cast<double>(ends_.size());  // For the sorting here and in the sweep.
        if (!best_.empty() && crossings >= fewest_) return;
        best_ = grid_.columns;
        fewest_ = crossings;
    }

    Grid& grid_;
    double work_left_;
    std::vector<Ends> ends_;
    std::vector<std::vector<int>> best_;
    std::int64_t fewest_ = 0;
};

}  // namespace

void reduce_crossings(Grid& grid, double share) { Untangler(grid, share).run(); }

}  // namespace udop::editor::layered
