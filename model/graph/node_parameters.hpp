#pragma once

#include "model/graph/draft.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Gives a node the values of its UDOP's parameters, and of the dimensions and TYPEs that its `params` name.
/// A parameter that may take an edge becomes an input if it is among `fed`.
void bind_parameters(Draft& draft, int node, const NodeEntry& entry, const std::vector<std::string>& fed,
                     ScopeId scope, const Evaluator& evaluator);

}  // namespace udop
