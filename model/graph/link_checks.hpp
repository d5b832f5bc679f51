#pragma once

#include "model/graph/inference.hpp"

namespace udop {

/// Reports each link whose input cannot take what its output gives, and each delay that cannot make its
/// initial tokens. Converts `initial` to the link's type.
void check_links(Draft& draft, const Extents& extents, Diagnostics& diagnostics);

}  // namespace udop
