#pragma once

#include <optional>
#include <vector>

#include "model/graph/network.hpp"

namespace udop {

/// How long things take in a steady run, in a unit of time that only connected actors share.
struct Timing {
    std::vector<Rational> step;  ///< For each actor.
    /// For each actor, the unit of its outputs' taps: its step, unless its pace is not steady.
    std::vector<Rational> beat;
    /// For each actor, the first whose outputs are sure to follow the same clock. Mostly itself.
    std::vector<int> leader;
};

/// Solves the balance equations: each stream that is not constant is taken as fast as it is put.
/// Reports a join or a cycle that makes this impossible, and gives nothing.
std::optional<Timing> balance(const ActorNetwork& block, const Draft& draft, Diagnostics& diagnostics);

/// Reports a join of the one token that follows from a Collect with the stream that it was collected from.
bool check_collects(const ActorNetwork& block, const Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
