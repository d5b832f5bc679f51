#pragma once

#include <vector>

#include "model/plan.hpp"

namespace udop {

/// What the runtime must know to run a pattern on these workers.
Stage make_stage(const Pattern& pattern, std::vector<Worker> workers);

}  // namespace udop
