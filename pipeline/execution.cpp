#include "pipeline/execution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

#include "base/error.hpp"
#include "pipeline/device_calls.hpp"
#include "pipeline/inlets.hpp"
#include "runtime/host.hpp"

namespace udop::pipeline {
namespace {

std::byte* bytes_of(const udop_array& array) { return static_cast<std::byte*>(array.origin); }

/// A closed output is then an error of the write, and not the end of the caller's process.
void block_broken_pipes() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

/// Where an input ended within a block. It is written before that block is sent, and never again.
struct ShortBlock {
    std::atomic<long> index = none;
    std::size_t bytes = 0;
};

class Execution {
public:
    Execution(const Graph& graph, const Preparation& preparation, const FirstBlocks& first)
        : graph_(graph),
          preparation_(preparation),
          wiring_(preparation.wiring),
          first_(first),
          short_blocks_(graph.parts.size()) {}

    void run() {
        const Blueprint& blueprint = preparation_.blueprint;
        std::vector<KernelCode> kernels;
        for (const int part : blueprint.part_of_node)
            kernels.push_back(part == none ? KernelCode()
                              : blueprint.device_of_part[part] == none
                                  ? code_on_host(part)
                                  : code_on_device(static_cast<int>(kernels.size())));
        try {
            run_host(
                blueprint.program, std::move(kernels),
                {.open_gpu = [this](Api /*api*/, int device) { return preparation_.workshop.open(device); },
                 .on_thread_start = block_broken_pipes,
                 .on_failure =
                     [this](const std::exception_ptr& /*failure*/) {
                         inlets_.abandon();
                         alarm_.ring();
                     },
                 .is_guest = true});
        } catch (const Error&) {
            if (failure_) std::rethrow_exception(failure_);
            throw;
        } catch (const std::system_error& error) {
            throw Error(fmt::format("cannot start the pipeline's threads: {}", error.what()));
        }
    }

private:
    KernelCode code_on_host(int index) {
        const Part& part = graph_.parts[index];
        KernelCode code;
        if (const auto* constant = part.as<Constant>()) {
            code.fire = [constant](udop_call* call) {
                std::ranges::copy(constant->bytes, bytes_of(call->outputs[0]));
                return 0;
            };
        } else if (part.as<InputStream>() != nullptr) {
            code.fire = guarded([this, index](const udop_call& call) { return read(index, call); });
        } else if (part.as<OutputStream>() != nullptr) {
            code.fire = guarded([this, index](const udop_call& call) { return write(index, call); });
        } else {
            code.fire = guarded([this, index, blocks = Pipeline::Blocks{.kernel = part.name}](
                                    const udop_call& call) mutable { return compute(index, blocks, call); });
        }
        return code;
    }

    /// Keeps the first exception as it is, since the runtime would reword it.
    KernelCode::Function guarded(std::function<int(const udop_call&)> work) {
        return [this, work = std::move(work)](udop_call* call) {
            try {
                return work(*call);
            } catch (...) {
                if (!has_failed_.exchange(true)) failure_ = std::current_exception();
                return -1;
            }
        };
    }

    KernelCode code_on_device(int node) {
        const Blueprint& blueprint = preparation_.blueprint;
        const int index = blueprint.part_of_node[node], device = blueprint.device_of_part[index];
        const Ports& ports = wiring_.of_part[index];
        const auto setup = [this, index, device, &ports](udop_call* call) {
            const DeviceKernel& kernel = *graph_.parts[index].as<DeviceKernel>();
            *call->state = &launchers_.emplace_back(preparation_.workshop.make_kernel(kernel, device),
                                                    kernel.range, ports, preparation_.needs_zeros[index]);
            return 0;
        };
        if (blueprint.program.stages[node].workers.front().gpu != none)
            return {.fire = fire_in_own_memory(ports), .setup = setup};

        if (!host_device_) host_device_ = preparation_.workshop.open(device);
        const bool hands_over = node + 1 == blueprint.steps[blueprint.step_of_node[node]].end_node ||
                                blueprint.device_of_part[blueprint.part_of_node[node + 1]] != device;
        return {.fire = fire_in_hosts_memory(ports, *host_device_, hands_over), .setup = setup};
    }

    /// Gives the part's first block, if this firing is its first and it has one.
    const FirstBlock* replay(int index, const udop_call& call) const {
        const auto first = call.firing == 0 ? first_.find(index) : first_.end();
        if (first == first_.end()) return nullptr;
        const udop_array* output = call.outputs;
        for (const Bytes& bytes : first->second.outputs) std::ranges::copy(bytes, bytes_of(*output++));
        return &first->second;
    }

    int read(int index, const udop_call& call) {
        ShortBlock& last = short_blocks_[index];
        if (last.index != none) return UDOP_END;
        const std::size_t room = wiring_.of_part[index].outputs.front();
        const FirstBlock* first = replay(index, call);
        const std::size_t bytes = first != nullptr
                                      ? first->bytes_read
                                      : inlets_.read(index, call.firing, {bytes_of(call.outputs[0]), room});
        if (first != nullptr) inlets_.note(index, 0, bytes, room);
        if (bytes == 0 || has_failed_) return UDOP_END;
        if (bytes < room) {
            last.bytes = bytes;
            last.index = call.firing;
        }
        return 0;
    }

    int compute(int index, Pipeline::Blocks& blocks, const udop_call& call) const {
        if (replay(index, call) != nullptr) return 0;
        const Ports& ports = wiring_.of_part[index];
        blocks.index = call.firing;
        blocks.inputs.clear();
        blocks.outputs.clear();
        for (const std::size_t bytes : ports.inputs)
            blocks.inputs.emplace_back(bytes_of(call.inputs[blocks.inputs.size()]), bytes);
        for (const std::size_t bytes : ports.outputs)
            blocks.outputs.emplace_back(bytes_of(call.outputs[blocks.outputs.size()]), bytes);
        graph_.parts[index].as<HostKernel>()->function(blocks);
        return 0;
    }

    int write(int index, const udop_call& call) const {
        const std::size_t whole = wiring_.of_part[index].inputs.front();
        std::size_t bytes = whole;
        for (const auto& [input, delay] : preparation_.dependences.inputs_of_part[index])
            if (const long last = short_blocks_[input].index; last != none && last + delay == call.firing)
                bytes = std::min(bytes, tail_of(index, input));
        write_block(graph_.parts[index], {bytes_of(call.inputs[0]), bytes}, alarm_);
        return 0;
    }

    [[nodiscard]] std::size_t tail_of(int output, int input) const {
        const std::size_t came = short_blocks_[input].bytes;
        const std::size_t block_in = wiring_.of_part[input].outputs.front(),
                          block_out = wiring_.of_part[output].inputs.front();
        const Pipeline::Tail tail = graph_.parts[output].as<OutputStream>()->tail;
        if (tail == Pipeline::Tail::whole) return block_out;
        if (tail == Pipeline::Tail::automatic && block_in != block_out)
            throw Error(fmt::format(
                "{} ends with {} bytes of a block of {}, and {} has blocks of {}: say how much of the last "
                "it gets, by adding it with Tail::proportional or Tail::whole",
                describe(graph_.parts[input]), came, block_in, describe(graph_.parts[output]), block_out));
        return static_cast<std::size_t>((static_cast<__uint128_t>(came) * block_out + block_in - 1) /
                                        block_in);
    }

    const Graph& graph_;
    const Preparation& preparation_;
    const Wiring& wiring_;
    const FirstBlocks& first_;
    std::vector<ShortBlock> short_blocks_;  ///< For each part.
    std::deque<Launcher> launchers_;        ///< One for each worker. The runtime sets them up one at a time.
    std::unique_ptr<Device> host_device_;
    Inlets inlets_{graph_, preparation_.dependences};
    Alarm alarm_;  ///< For the outputs.
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
};

}  // namespace

void run(const Graph& graph, const Preparation& preparation, const FirstBlocks& first) {
    Execution(graph, preparation, first).run();
}

}  // namespace udop::pipeline
