#pragma once

#include <string>
#include <vector>

#include "base/program.hpp"

// Which nodes are called straight, on tokens in fixed slots, and which of those fire in step with no queue between
// them. Every host, the planner and the code generator derive the same from a program.
namespace udop {

/// The largest token that is copied, and not passed by pointer.
inline constexpr long most_small_bytes = 4096;

/// Whether the node is called straight when it has one worker on a CPU: it has a kernel and no loop, and its ports
/// are small, fixed in shape, and free of halos and reductions.
bool suits_straight_calls(const Node& node);

/// Whether a ring of fixed size can hold all that a link between two such nodes must.
bool suits_a_ring(const Dataflow& flow, const Link& link);

/// Nodes on one core that fire once each, in this order, on every token. Only the first waits for other nodes: the
/// rest are fed from inside the run. So they would start together anyway, and the queues that leave the run have
/// the room to prevent deadlock.
struct StraightRun {
    Worker worker;
    std::vector<int> nodes;
};

/// In the order of their first nodes. A run may have one node. Those that are `left_out` are in none.
std::vector<StraightRun> straight_runs(const Program& program, const std::vector<int>& left_out = {});

/// Its nodes' names, by which the runtime finds the code that was generated for it.
std::string name_of(const StraightRun& run, const Dataflow& flow);

}  // namespace udop
