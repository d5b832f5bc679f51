#pragma once

#include "model/graph/draft.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Gives a node the values of its UDOP's parameters, and of the dimensions and TYPEs that its `params` name.
void bind_parameters(Draft& draft, int node, const NodeEntry& entry, ScopeId scope,
                     const Evaluator& evaluator);

}  // namespace udop
