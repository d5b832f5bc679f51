#pragma once

#include <vector>

#include "model/graph/network.hpp"

namespace udop {

/// Plays the network with unlimited buffers and endless sources. Gives the streams of a cycle in which each
/// actor comes to wait for the one before it, or none if that does not happen within some million steps.
std::vector<int> find_starved_cycle(const ActorNetwork& network);

}  // namespace udop
