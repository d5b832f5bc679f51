#pragma once

#include "model/graph/draft.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Fills the draft with the nodes, links and loops of a graph and all its subgraphs, in the files' order.
/// The evaluator's table must be adding to this draft's settings.
void flatten(Draft& draft, const Instance& top, const Library& library, const Evaluator& evaluator);

}  // namespace udop
