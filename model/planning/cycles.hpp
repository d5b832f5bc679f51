#pragma once

#include <vector>

namespace udop {

struct TimedArc {
    int from = 0;
    int to = 0;
    double seconds = 0;
    double delay = 0;
};

struct TimedCycle {
    double period = 0;      ///< Its total seconds over its total delay.
    std::vector<int> arcs;  ///< Against the flow.
};

/// The cycle with the longest period, or an empty one if none takes any time. Every cycle must have a delay.
/// It is quickest if the arcs without one are in topological order.
TimedCycle slowest_cycle(int vertices, const std::vector<TimedArc>& arcs);

}  // namespace udop
