#include "pipeline/device_calls.hpp"

#include "pipeline/loans.hpp"

namespace udop::pipeline {
namespace {

void launch_with(opencl::Queue& queue, const udop_call& call, const Ports& ports, const auto& buffer_for) {
    std::vector<cl_mem> inputs, outputs;
    for (const std::size_t bytes : ports.inputs)
        inputs.push_back(
            buffer_for(static_cast<std::byte*>(call.inputs[inputs.size()].origin), bytes, false));
    for (const std::size_t bytes : ports.outputs)
        outputs.push_back(
            buffer_for(static_cast<std::byte*>(call.outputs[outputs.size()].origin), bytes, true));
    static_cast<Launcher*>(*call.state)->launch(queue, inputs, outputs);
}

}  // namespace

KernelCode::Function fire_in_own_memory(const Ports& ports) {
    return [&ports](udop_call* call) {
        auto& queue = *static_cast<opencl::Queue*>(call->stream);
        launch_with(queue, *call, ports, [&](std::byte* block, std::size_t /*bytes*/, bool /*is_written*/) {
            return queue.locate(block).buffer;
        });
        return 0;
    };
}

// The runtime keeps all the blocks of a stage's firing until that has ended.
KernelCode::Function fire_in_hosts_memory(const Ports& ports, Device& device, bool hands_over) {
    return [&ports, &device, hands_over](udop_call* call) {
        thread_local Loans loans;
        const auto enqueue = [&](void* native) {
            auto& queue = *static_cast<opencl::Queue*>(native);
            launch_with(queue, *call, ports, [&](std::byte* block, std::size_t bytes, bool is_written) {
                return loans.lend(queue, block, bytes, is_written);
            });
            if (hands_over) loans.call_in(queue);
        };
        try {
            device.launch(enqueue, nullptr);
        } catch (...) {
            device.synchronize();  // Earlier kernels must not write to blocks that the failure frees.
            throw;
        }
        if (hands_over) device.synchronize();
        return 0;
    };
}

}  // namespace udop::pipeline
