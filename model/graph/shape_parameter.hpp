#pragma once

#include "model/graph/draft.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Reads what a node's `params` say of its pack: its extents, its rank, or both.
void read_shape(NodeDraft& node, const std::optional<Given>& shape, const std::optional<Given>& rank,
                const Evaluator& evaluator);

}  // namespace udop
