#pragma once

#include <vector>

#include "model/library/udop.hpp"

namespace udop {

/// The UDOPs that the runtime implements itself.
std::vector<Udop> builtin_udops();

}  // namespace udop
