#include "pipeline/rehearsal.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

#include "base/error.hpp"
#include "model/planning/hardware.hpp"
#include "pipeline/audition.hpp"
#include "pipeline/inlets.hpp"
#include "pipeline/launcher.hpp"
#include "runtime/stopwatch.hpp"

namespace udop::pipeline {
namespace {

double share_of(const Pipeline::Range& range, const opencl::DeviceInfo& device) {
    constexpr double usual_group = 64;
    double groups = 1;
    for (std::size_t axis = 0; axis < range.global.size(); axis++)
        groups *= static_cast<double>(range.global[axis]) /
                  static_cast<double>(range.local.empty() ? 1 : range.local[axis]);
    if (range.local.empty()) groups = std::ceil(groups / usual_group);
    return std::min(groups / static_cast<double>(device.compute_units), 1.0);
}

Bus time_bus(Device& device, std::size_t largest_block) {
    constexpr std::size_t few_bytes = 64, fewest_bytes = 1 << 20, most_bytes = 16 << 20;
    constexpr int rounds = 3;
    Bytes on_host(std::clamp(largest_block, fewest_bytes, most_bytes));
    const std::shared_ptr<std::byte> on_device = allocate_on(device, on_host.size());
    const auto seconds_each_way = [&](std::size_t bytes) {
        double least = never;
        for (int round = 0; round < rounds; round++) {
            const Stopwatch stopwatch;
            device.transfer({on_device.get(), on_host.data(), static_cast<long>(bytes)},
                            Device::Direction::to_device);
            device.transfer({on_host.data(), on_device.get(), static_cast<long>(bytes)},
                            Device::Direction::to_host);
            least = std::min(least, stopwatch.seconds() / 2);
        }
        return least;
    };
    const double all = seconds_each_way(on_host.size());
    const double latency = std::min(seconds_each_way(few_bytes), all / 2);
    return {latency, static_cast<double>(on_host.size()) / (all - latency)};
}

double call_once(const Part& part, const Ports& ports, const std::vector<const Bytes*>& inputs,
                 FirstBlock& result) {
    Pipeline::Blocks blocks{.kernel = part.name};
    for (const Bytes* input : inputs) blocks.inputs.emplace_back(input->data(), input->size());
    for (const std::size_t bytes : ports.outputs)
        blocks.outputs.emplace_back(result.outputs.emplace_back(bytes).data(), bytes);
    const Stopwatch stopwatch;
    part.as<HostKernel>()->function(blocks);
    return stopwatch.seconds();
}

bool never_fires(const Delays& inputs, const FirstBlocks& first) {
    return std::ranges::any_of(inputs, [&](const auto& input) {
        return input.second == 0 && first.at(input.first).bytes_read == 0;
    });
}

}  // namespace

bool read_first_blocks(const Graph& graph, const Dependences& dependences, const Wiring& wiring,
                       FirstBlocks& first) {
    Inlets inlets(graph, dependences);
    const auto read = [&](int input) {
        FirstBlock block{{Bytes(wiring.of_part[input].outputs.front())}};
        try {
            block.bytes_read = inlets.read(input, 0, block.outputs.front());
        } catch (...) {
            inlets.abandon();
            throw;
        }
        return block;
    };
    // All at once, since one process may be writing several in an order of its own.
    std::map<int, std::future<FirstBlock>> reads;
    for (int index = 0; index < std::ssize(graph.parts); index++)
        if (graph.parts[index].as<InputStream>() != nullptr && !first.contains(index))
            reads[index] =
                std::async(reads.empty() ? std::launch::deferred : std::launch::async, read, index);
    for (auto& [input, block] : reads) first[input] = block.get();
    if (std::ranges::all_of(first, [](const auto& entry) { return entry.second.bytes_read == 0; }))
        first.clear();
    return !first.empty();
}

Rehearsal rehearse(const Graph& graph, const Dependences& dependences, const Wiring& wiring,
                   const Workshop& workshop, FirstBlocks& first) {
    const std::size_t count = graph.parts.size();
    Rehearsal rehearsal{{std::vector<PartTimes>(count)}, std::vector<bool>(count)};
    std::vector<std::vector<Bytes>> made(count);
    for (const int index : dependences.order) {
        const Part& part = graph.parts[index];
        const Ports& ports = wiring.of_part[index];
        std::deque<Bytes> zeros;
        std::vector<const Bytes*> inputs(ports.inputs.size());
        for (const Link& link : wiring.links)
            if (link.to.node == index)
                inputs[link.to.port] = link.delay > 0 ? &zeros.emplace_back(ports.inputs[link.to.port])
                                                      : &made[link.from.node][link.from.port];

        PartTimes& times = rehearsal.times.of_part[index];
        if (const auto* kernel = part.as<DeviceKernel>()) {
            Audition heard = audition(part, ports, inputs, workshop);
            made[index] = std::move(heard.outputs);
            times.on_device = std::move(heard.seconds);
            for (const opencl::DeviceInfo& device : workshop.devices())
                times.share.push_back(share_of(kernel->range, device));
            rehearsal.needs_zeros[index] = heard.needs_zeros || kernel->zeroes_outputs;
        } else if (const auto* constant = part.as<Constant>()) {
            made[index] = {constant->bytes};
        } else if (never_fires(dependences.inputs_of_part[index], first)) {
            for (const std::size_t bytes : ports.outputs) made[index].emplace_back(bytes);
        } else if (part.as<OutputStream>() == nullptr) {
            if (!first.contains(index)) {
                FirstBlock block;
                times.on_host = call_once(part, ports, inputs, block);
                first[index] = std::move(block);
            }
            made[index] = first[index].outputs;
        }
    }
    const std::size_t largest = std::ranges::max(graph.edges, {}, &Edge::bytes).bytes;
    for (int device = 0; device < std::ssize(workshop.devices()); device++) {
        Times& times = rehearsal.times;
        if (times.host_device == none && workshop.devices()[device].type == "cpu") times.host_device = device;
        times.of_device.push_back(device == times.host_device ? Bus{0, never}
                                                              : time_bus(*workshop.open(device), largest));
    }
    return rehearsal;
}

}  // namespace udop::pipeline
