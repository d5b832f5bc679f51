#pragma once

#include "model/graph/draft.hpp"

namespace udop {

/// Checks the rates at joins and the delays on cycles, sizes the buffers, and estimates how often each node
/// fires. The draft must have no holes.
void solve_rates(Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
