#pragma once

#include <vector>

#include "editor/document/auto_layout.hpp"

/// The phases of `lay_out`, in order. Each works on one connected graph. Those that search take a `share`
/// between 0 and 1 of a fixed amount of work, so the time is bounded and the result does not depend on a clock.
namespace udop::editor::layered {

constexpr double box_gap = 30;

/// All the arcs from one box to another.
struct Link {
    int left = 0;
    int right = 0;
    double left_y = 0;  ///< The ports of the arc to straighten.
    double right_y = 0;
    double above = 0;  ///< How far the other arcs lie from that one.
    double below = 0;
    int arcs = 1;
    bool delayed = false;
    bool backward = false;  ///< The arcs run from `right` to `left`.
};

/// A box, or the lane that a longer link has in a column on its way.
struct Cell {
    int column = 0;
    int row = 0;
    double height = 0;
    std::vector<int> in;  ///< Steps, as is the next.
    std::vector<int> out;
};

/// The part of a link between cells in neighbouring columns.
struct Step {
    int left = 0;
    int right = 0;
    double left_y = 0;
    double right_y = 0;
    int link = 0;
};

struct Grid {
    int boxes = 0;  ///< The first cells are the boxes.
    std::vector<Link> links;
    std::vector<Cell> cells;
    std::vector<Step> steps;
    std::vector<std::vector<int>> columns;  ///< Cells, from the top.

    [[nodiscard]] bool is_box(int cell) const { return cell < boxes; }
};

/// Turns links round until no cycle is left. None is turned that could have run forwards.
void break_cycles(int boxes, std::vector<Link>& links);

/// A column for each box, from 0, so that links go right and are short.
std::vector<int> choose_columns(int boxes, const std::vector<Link>& links, double share);

/// Orders each column so that few steps cross.
void reduce_crossings(Grid& grid, double share);

/// The top of each cell, so that many steps are level and the rest are short.
std::vector<double> choose_heights(const Grid& grid);

/// A wire is one curve from port to port, so it leaves a lane that is not level with both.
/// Moves boxes up or down out of the way of such wires. Returns how often one still runs behind a box,
/// or 0 if the graph is too large to try.
int dodge_wires(const Grid& grid, const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs,
                std::vector<Spot>& spots, double share);

}  // namespace udop::editor::layered
