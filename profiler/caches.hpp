#pragma once

#include "model/planning/tiles.hpp"
#include "profiler/kinds.hpp"

namespace udop {

/// As Linux describes this machine's. Other hosts are taken to have the usual ones.
Caches caches_of(const HostKind& kind);

}  // namespace udop
