#pragma once

#include "base/fusion.hpp"
#include "model/library/kernel.hpp"

namespace udop {

/// The most iterations that one call of the kernel makes for this node. A SHAPE function comes before each one.
inline long steps_of(const Dataflow& flow, int node, const Kernel& kernel) {
    return kernel.shape ? 1 : usable_steps(flow, node, kernel.steps);
}

}  // namespace udop
