#include "pipeline/inlets.hpp"

#include <algorithm>

namespace udop::pipeline {
namespace {

/// Whether nothing reads the part but, perhaps, a cycle that leads back to it.
bool is_sink(const Graph& graph, int part) {
    const Delays before = parts_before(graph, part);
    return std::ranges::all_of(graph.edges, [&](const Edge& edge) {
        return edge.from.part != part || before.contains(edge.to.part);
    });
}

}  // namespace

Inlets::Inlets(const Graph& graph) : graph_(graph) {
    for (int part = 0; part < std::ssize(graph.parts); part++) {
        if (graph.parts[part].as<InputStream>() != nullptr) inlets_.try_emplace(part);
        if (is_sink(graph, part)) sinks_.push_back(inputs_before(graph, part));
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
