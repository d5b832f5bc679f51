#pragma once

#include "model/library/kernel.hpp"

namespace udop {

/// A node with one of its kernels.
struct KernelUse {
    int node = none;
    const Kernel* kernel = nullptr;
};

/// The function that a program's `main` hands its kernels to. It has the signature of `host_main`.
struct MainFunction {
    std::string name = "host_main";
    std::string header = "runtime/host_main.hpp";  ///< Under the prefix's share/udop/.
    std::string archive;                           ///< Under its lib/udop/, unless the runtime has it.
};

}  // namespace udop
