#pragma once

#include <vector>

#include "model/planning/layout.hpp"

// The arrays that the runtime keeps. A token whose shape is fixed only at run time does not count.
namespace udop {

/// A firing gathers its inputs, computes, and sends. These number those steps through the whole graph.
inline int gathering_step(int node) { return 3 * node; }
inline int computing_step(int node) { return 3 * node + 1; }
inline int sending_step(int node) { return 3 * node + 2; }

/// Some bytes in one memory, from one step to another, both included.
struct Holding {
    long memory = 0;
    double bytes = 0;
    int first_step = 0;
    int last_step = 0;
    double bare_bytes =
        0;  ///< The part that is the tokens in hand, without halos, queues, spares or messages.
};

/// The tokens of a link that are alive besides those that its producer works on, if its queues have this
/// capacity.
double waiting_tokens(const Problem& problem, const std::vector<NodeLayout>& layouts, int link,
                      long capacity);

/// What a node holds: its outputs with their queued and spare tokens, its inputs' halos and copies, and the
/// messages that bring them. `capacities` has one for each link.
std::vector<Holding> holdings_of(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                 const std::vector<long>& capacities, int node);

}  // namespace udop
