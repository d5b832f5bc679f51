#pragma once

#include "model/library/kernel.hpp"

namespace udop {

/// A node with one of its kernels.
struct KernelUse {
    int node = none;
    const Kernel* kernel = nullptr;
};

}  // namespace udop
