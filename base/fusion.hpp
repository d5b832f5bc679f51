#pragma once

#include <optional>
#include <string>

#include "base/program.hpp"

// When nodes may run tile by tile, and when a kernel may make several iterations in one call. An obstacle is a
// clause for a message: "node 'a' has no SPLIT".
namespace udop {

/// What keeps the nodes [first_node, end_node) from making one iteration together, whatever their kernels.
std::optional<std::string> fusion_obstacle(const Dataflow& flow, int first_node, int end_node);

/// What keeps the loop's whole body from making several iterations in one pass.
std::optional<std::string> time_tiling_obstacle(const Dataflow& flow, int loop);

/// What keeps the node's stage out of any fusion.
std::optional<std::string> fusion_obstacle(const Node& node, const Stage& stage);

/// How many iterations one call may make, of the `declared` STEPS. A kernel carries its results itself, so that is 1
/// unless the node loops alone, without `until`, and carries each array to one input, in the order of the ports.
long usable_steps(const Dataflow& flow, int node, long declared);

/// The program as it is executed: with the margins and the queues that its fusions and steps need.
Program with_room_for_passes(Program program);

}  // namespace udop
