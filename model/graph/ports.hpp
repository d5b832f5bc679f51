#pragma once

#include "model/graph/inference.hpp"

namespace udop {

/// Gives each node whose types and extents are known its concrete ports, dimensions and FLOPS, and marks it
/// as resolved. Reports what is left unknown, unless an earlier error may be the cause.
void resolve_ports(Draft& draft, const Extents& extents, Diagnostics& diagnostics);

}  // namespace udop
