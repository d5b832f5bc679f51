#include "pipeline/inlets.hpp"

#include <algorithm>

namespace udop::pipeline {

Inlets::Inlets(const Graph& graph, const Dependences& dependences) : graph_(graph) {
    // Nothing reads a sink but, perhaps, a cycle that leads back to it.
    const std::vector<int>& knots = dependences.knot_of_part;
    std::vector<bool> is_sink(graph.parts.size(), true);
    for (const Edge& edge : graph.edges)
        if (knots[edge.from.part] != knots[edge.to.part]) is_sink[edge.from.part] = false;
    for (int part = 0; part < std::ssize(graph.parts); part++) {
        if (graph.parts[part].as<InputStream>() != nullptr) inlets_.try_emplace(part);
        if (is_sink[part]) sinks_.push_back(dependences.inputs_of_part[part]);
    }
}

std::size_t Inlets::read(int input, long index, std::span<std::byte> block) {
    Inlet& inlet = inlets_.at(input);
    {
        const std::scoped_lock lock(mutex_);
        if (index >= inlet.blocks) return 0;
        inlet.reading = index;
    }
    const std::size_t bytes = read_block(graph_.parts[input], block, inlet.alarm);
    note(input, index, bytes, block.size());
    return bytes;
}

void Inlets::note(int input, long index, std::size_t bytes, std::size_t room) {
    if (bytes == room) return;
    const std::scoped_lock lock(mutex_);
    shorten(inlets_.at(input), bytes > 0 ? index + 1 : index);
    std::map<int, long> useful;
    for (const Delays& delays : sinks_) {
        long firings = endless;
        for (const auto& [source, delay] : delays)
            firings = std::min(firings, inlets_.at(source).blocks + delay);
        for (const auto& [source, delay] : delays) useful[source] = std::max(useful[source], firings - delay);
    }
    for (const auto& [source, blocks] : useful) shorten(inlets_.at(source), blocks);
}

void Inlets::abandon() {
    const std::scoped_lock lock(mutex_);
    for (auto& entry : inlets_) shorten(entry.second, 0);
}

void Inlets::shorten(Inlet& inlet, long blocks) {
    inlet.blocks = std::min(inlet.blocks, blocks);
    if (inlet.reading >= inlet.blocks) inlet.alarm.ring();
}

}  // namespace udop::pipeline
