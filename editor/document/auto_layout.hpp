#pragma once

#include <vector>

namespace udop::editor {

struct Spot {
    double x = 0;
    double y = 0;

    bool operator==(const Spot&) const = default;
};

struct LayoutBox {
    double width = 0;
    double height = 0;
};

/// Leaves the right side of one box and enters the left side of another, or of the same.
struct LayoutArc {
    int from = 0;
    int to = 0;
    double from_y = 0;  ///< Below the top of its box, as is the next.
    double to_y = 0;
    double label_width = 0;  ///< The room that it needs between two columns.
    bool delayed = false;    ///< The best arc to run backwards in a cycle.
};

/// The top left corner of each box, so that arcs run from left to right, straight, and with few crossings.
/// No boxes overlap. The same input always gives the same result.
std::vector<Spot> lay_out(const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs);

}  // namespace udop::editor
