#pragma once

#include "pipeline/blueprint.hpp"

namespace udop::pipeline {

/// All that a run needs besides the graph.
struct Preparation {
    Dependences dependences;
    Wiring wiring;
    Workshop workshop;
    std::vector<bool> needs_zeros;  ///< For each part.
    Blueprint blueprint;
};

/// Hands the program to the runtime, and returns when it has ended. The parts that have a first block give that
/// in place of their first firing. Throws Error, or what one of the user's functions threw.
void run(const Graph& graph, const Preparation& preparation, const FirstBlocks& first);

}  // namespace udop::pipeline
