#include "pipeline/launcher.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace udop::pipeline {
namespace {

/// PoCL would end the process, and some of its versions leave the arguments out of their count.
void check_local_memory(cl_kernel kernel, const Ports& ports) {
    using opencl::ask;
    auto* const device = ask<cl_device_id>(
        clGetContextInfo, ask<cl_context>(clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), CL_CONTEXT_DEVICES);
    cl_ulong needed = 0;
    for (const Actual& actual : ports.actuals) needed += actual.local_bytes;
    needed =
        std::max(needed, ask<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE));
    if (const auto there = ask<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE); needed > there)
        throw Error("it needs " + std::to_string(needed) + " bytes of local memory, and there are " +
                    std::to_string(there));
}

}  // namespace

Launcher::Launcher(opencl::OwnedKernel kernel, const Pipeline::Range& range, const Ports& ports,
                   bool zeroes_outputs)
    : kernel_(std::move(kernel)),
      grid_{.rank = static_cast<cl_uint>(range.global.size())},
      ports_(ports),
      zeroes_outputs_(zeroes_outputs) {
    std::ranges::copy(range.global, grid_.global.begin());
    if (!range.local.empty()) std::ranges::copy(range.local, grid_.local.emplace().begin());
    const auto required = opencl::ask<opencl::Grid::Sizes>(clGetKernelWorkGroupInfo, kernel_.get(), nullptr,
                                                           CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (!grid_.local && required[0] > 0) grid_.local = required;

    for (cl_uint index = 0; index < ports.actuals.size(); index++) {
        const Actual& actual = ports.actuals[index];
        if (actual.is_copied)
            copies_[actual.input] = opencl::make_buffer(
                opencl::ask<cl_context>(clGetKernelInfo, kernel_.get(), CL_KERNEL_CONTEXT),
                ports.inputs[actual.input]);
        if (actual.formal.kind == Formal::Kind::buffer) continue;
        opencl::check(actual.local_bytes > 0
                          ? clSetKernelArg(kernel_.get(), index, actual.local_bytes, nullptr)
                          : clSetKernelArg(kernel_.get(), index, actual.value.size(), actual.value.data()),
                      ("setting '" + actual.formal.name + "'").c_str());
    }
    check_local_memory(kernel_.get(), ports);
}

void Launcher::launch(opencl::Queue& queue, std::span<const cl_mem> inputs, std::span<const cl_mem> outputs) {
    for (cl_uint index = 0; index < ports_.actuals.size(); index++) {
        const Actual& actual = ports_.actuals[index];
        if (actual.formal.kind != Formal::Kind::buffer) continue;
        cl_mem input = actual.input != none ? inputs[actual.input] : nullptr;
        cl_mem buffer = actual.output != none ? outputs[actual.output]
                        : actual.is_copied    ? copies_.at(actual.input).get()
                                              : input;
        if (input == nullptr && zeroes_outputs_) queue.zero({buffer}, ports_.outputs[actual.output]);
        if (input != nullptr && input != buffer) queue.copy_start(buffer, input, ports_.inputs[actual.input]);
        opencl::check(clSetKernelArg(kernel_.get(), index, sizeof(cl_mem), static_cast<const void*>(&buffer)),
                      "clSetKernelArg");
    }
    queue.run(kernel_.get(), grid_);
}

std::shared_ptr<std::byte> allocate_on(Device& device, std::size_t bytes) {
    std::byte* const memory = device.allocate(bytes);
    if (memory == nullptr)
        throw Error("the device has no room for a buffer of " + std::to_string(bytes) + " bytes");
    return {memory, [&device](std::byte* unused) { device.release(unused); }};
}

}  // namespace udop::pipeline
