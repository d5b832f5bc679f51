#pragma once

#include "toolchain/machine.hpp"

namespace udop {

/// This machine with all its cores and memory, whatever part of them we may use.
Machine without_limits(Machine machine);

}  // namespace udop
