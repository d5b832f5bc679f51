#pragma once

#include <vector>

#include "base/dataflow.hpp"

namespace udop {

/// From best to worst. `undecided` depends on an extent that is not yet known.
enum class Verdict { holds, undecided, fails };

/// Whether a kernel's REQUIRE lines hold for every share, when the node has these extents and parts.
Verdict check_requirements(const Dataflow& flow, const Node& node,
                           const std::vector<Expression>& requirements, const Point& parts,
                           const std::vector<long>& extents);

}  // namespace udop
