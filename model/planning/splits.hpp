#pragma once

#include <optional>

#include "base/requirements.hpp"
#include "model/application.hpp"
#include "model/cluster.hpp"

namespace udop {

/// Whether the kernel's REQUIRE holds for every share, as far as the extents are known when compiling.
Verdict check_requirements(const Dataflow& flow, const Node& node, const Kernel& kernel, const Point& parts);

/// The best way to cut a SPLIT node among `workers` that does not break REQUIRE. It has the least time for the
/// largest share, its halos, and those that cross the network when hosts take `per_host` shares each in turn.
std::optional<Point> choose_parts(const Dataflow& flow, const Node& node, const Kernel& kernel, long workers,
                                  long per_host, const Network& network = {});

}  // namespace udop
