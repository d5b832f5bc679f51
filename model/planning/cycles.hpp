#pragma once

#include <vector>

namespace udop {

struct Arc {
    int from = 0;
    int to = 0;
    double seconds = 0;
    double delay = 0;
};

/// The most that a cycle's total seconds over its total delay comes to; zero without cycles. Every cycle must
/// have a delay. It is quickest if the arcs without one are in topological order.
double slowest_cycle(int vertices, const std::vector<Arc>& arcs);

}  // namespace udop
