#pragma once

#include "model/graph/draft.hpp"

namespace udop {

/// Puts each node after those that feed it, and keeps the nodes of each loop together.
/// Reports the cycles that have no delay.
void order_nodes(Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
