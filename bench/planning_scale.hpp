#pragma once

namespace udop {

/// Plans graphs of 1,000 nodes for 10,000 hosts with `udopc --plan-only`, and prints what that took and gave.
void measure_scale();

}  // namespace udop
