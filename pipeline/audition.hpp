#pragma once

#include "pipeline/ports.hpp"

namespace udop::pipeline {

/// What one OpenCL kernel does with one block.
struct Audition {
    std::vector<Bytes> outputs;
    std::vector<double> seconds;  ///< On each device; infinite where it cannot run.
    bool needs_zeros = false;     ///< Its result depends on what its outputs held before.
};

/// Times the kernel on each device. Its buffers have margins there, so that one that is too small for its range
/// shows, and does no harm. Throws Error for that, and if the kernel runs nowhere.
Audition audition(const Part& part, const Ports& ports, const std::vector<const Bytes*>& inputs,
                  const Workshop& workshop);

}  // namespace udop::pipeline
