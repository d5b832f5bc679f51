#pragma once

#include <span>

#include "opencl/queue.hpp"
#include "pipeline/ports.hpp"

namespace udop::pipeline {

/// Queues one OpenCL kernel's firings on one device, for one thread.
class Launcher {
public:
    /// The ports must outlive it. Throws Error.
    Launcher(opencl::OwnedKernel kernel, const Pipeline::Range& range, const Ports& ports,
             bool zeroes_outputs);

    void launch(opencl::Queue& queue, std::span<const cl_mem> inputs, std::span<const cl_mem> outputs);

private:
    opencl::OwnedKernel kernel_;
    opencl::Grid grid_;
    const Ports& ports_;
    bool zeroes_outputs_;
    std::map<int, opencl::OwnedBuffer> copies_;  ///< By input.
};

/// Memory that the device gets back with the pointer. Throws Error.
std::shared_ptr<std::byte> allocate_on(Device& device, std::size_t bytes);

}  // namespace udop::pipeline
