#pragma once

#include <string>

#include "runtime/site.hpp"

namespace udop {

/// A line for each node on this host that waits, saying for whom, and for each that is in its kernel.
/// Any thread may ask.
std::string describe_waits(const Site& site);

}  // namespace udop
