#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/straight_runs.hpp"

namespace udop {

/// The parts of a main source that call neighbours on one core straight, one after another. All are empty if the
/// program has no such neighbours.
struct StraightCode {
    std::string inclusion;
    std::string functions;
    std::string argument;  ///< Follows the last of the main function's others.
};

/// `symbol_of` names a node's entry points. It is empty if the program has no kernel for the node.
StraightCode straight_code(const Dataflow& flow, const std::vector<StraightRun>& runs,
                           const std::function<std::string(int node)>& symbol_of);

}  // namespace udop
