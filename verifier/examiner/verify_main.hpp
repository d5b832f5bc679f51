#pragma once

#include "runtime/host_main.hpp"

namespace udop {

/// Takes the place of `host_main` in the program that `udopc verify` builds. Its one argument is the folder
/// of verifier/examiner/protocol.hpp. `kernels` lists each kernel of each node once for each of its copies.
int verify_main(int argc, char** argv, std::initializer_list<LinkedKernel> kernels, Backends backends = {});

}  // namespace udop
