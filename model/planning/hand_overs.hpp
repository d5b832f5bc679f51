#pragma once

#include "model/planning/traffic.hpp"

// What it costs to pass a token to or from a node that is called straight; see base/straight_runs.hpp.
namespace udop {

/// Whether a node that suits straight calls gets them under the pattern.
bool allows_straight_calls(const Pattern& pattern);

/// Amends a crossing that was worked out for ordinary nodes, if either of the link's is called straight.
void count_hand_over(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer,
                     Crossing& crossing);

/// A STREAM source with EFFECTS is never profiled, and may block its core while it waits for the world. Counts the
/// links whose tokens would then lie in a queue before a node whose only worker is on that core.
int count_links_held_by_sources(const Problem& problem, const std::vector<NodeLayout>& layouts);

}  // namespace udop
