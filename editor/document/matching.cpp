#include "editor/document/matching.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace udop::editor {

std::optional<std::string> why_unfit(const Pin& output, const Pin& input) {
    const PortForm& given = output.form;
    const PortForm& taken = input.accepts;
    if (given.types.empty() || taken.types.empty()) return std::nullopt;
    const std::optional<Misfit> misfit = find_misfit(given, taken);
    if (!misfit) return std::nullopt;
    const char* cause = misfit->kind == Misfit::Kind::type   ? "a wire never converts between types"
                        : misfit->kind == Misfit::Kind::rank ? "they have different numbers of axes"
                                                             : "their sizes differ";
    return fmt::format("{} gives {}, but {} takes {}: {}", output.name, describe(given), input.name,
                       describe(taken), cause);
}

std::optional<std::string> why_unfit(const Block& producer, const Pin& output, const Block& consumer,
                                     const Pin& input) {
    if (producer.name == inlet && consumer.name == outlet) return "an input must pass through a node";
    return why_unfit(output, input);
}

const Pin* best_pin(const Block& block, bool is_input, const Pin& other) {
    const Pin* best = nullptr;
    for (const Pin& pin : is_input ? block.inputs : block.outputs) {
        if (is_input ? pin.wired || why_unfit(other, pin) : why_unfit(pin, other).has_value()) continue;
        if (pin.name == other.name) return &pin;
        if (best == nullptr || (best->wired && !pin.wired)) best = &pin;
    }
    return best;
}

std::vector<Connection> same_named(const Block& producer, const Block& consumer) {
    std::vector<Connection> wires;
    for (const Pin& output : producer.outputs) {
        const Pin* input = output.name.empty() ? nullptr : consumer.pin(true, output.name);
        if (input != nullptr && !input->wired && !why_unfit(producer, output, consumer, *input))
            wires.push_back({{producer.name, output.name}, {consumer.name, input->name}});
    }
    return wires;
}

std::optional<Passage> find_passage(const Diagram& diagram, const Connection& wire, const Block& block) {
    if (block.name == wire.from.node || block.name == wire.to.node || block.kind == Block::Kind::ports)
        return std::nullopt;
    const Pin* input = best_pin(block, true, *diagram.block(wire.from.node)->pin(false, wire.from.port));
    const Pin* output = best_pin(block, false, *diagram.block(wire.to.node)->pin(true, wire.to.port));
    if (input == nullptr || output == nullptr) return std::nullopt;
    return Passage{input->name, output->name};
}

std::vector<Carry> likely_carries(const Block& block, const Udop* udop) {
    std::vector<Carry> carries;
    if (udop != nullptr)
        for (const PortDeclaration& output : udop->outputs)
            if (output.border != none) carries.push_back({output.name, udop->inputs[output.border].name});
    if (!carries.empty()) return carries;
    for (const Pin& output : block.outputs) {
        const auto fits = [&](const Pin& input) {
            return (input.wired || !input.is_optional) && !why_unfit(output, input) &&
                   std::ranges::count(carries, input.name, &Carry::input) == 0;
        };
        if (std::ranges::count_if(block.inputs, fits) == 1)
            carries.push_back({output.name, std::ranges::find_if(block.inputs, fits)->name});
    }
    return carries;
}

}  // namespace udop::editor
