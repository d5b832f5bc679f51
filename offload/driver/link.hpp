#pragma once

#include "offload/driver/compile.hpp"

namespace udop::cc {

/// Compiles the command line's sources, and links them with its other files and the runtime. Gives an exit status, or throws Error.
int compile_and_link(const Job& job);

}  // namespace udop::cc
