#include "editor/document/diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "editor/document/culprits.hpp"
#include "editor/document/json_access.hpp"
#include "model/library/specialise.hpp"

namespace udop::editor {
namespace {

constexpr std::size_t most_facts = 5;

std::vector<std::string> facts_of(const Json& node) {
    std::vector<std::string> facts;
    for (const Json::Member& parameter : members(get(node, "params")))
        facts.push_back(parameter.key + " = " + shown(parameter.value));
    if (facts.size() > most_facts) {
        facts[most_facts - 1] = fmt::format("and {} more", facts.size() - most_facts + 1);
        facts.resize(most_facts);
    }
    for (const char* key : {"count", "parallel", "tiling", "kernel"})
        if (has(node, key)) facts.push_back(fmt::format("{}: {}", key, shown(get(node, key))));
    return facts;
}

/// The default of a dimension that is also a parameter gives way to whatever is wired to it.
PortForm without_defaults(PortForm form, const Udop& udop, const Json& node) {
    for (std::size_t axis = 0; axis < form.axes.size(); axis++)
        if (std::ranges::count(udop.parameters, form.axes[axis], &ParameterDeclaration::name) > 0 &&
            !has(get(node, "params"), form.axes[axis]))
            form.shape[axis] = unknown_extent;
    return form;
}

Udop with_default_formula(Udop udop) try {
    const ParameterDeclaration* formula = udop.formula_parameter();
    if (formula != nullptr && formula->default_value && udop.pack)
        give_formula(udop, Expression::parse(to_string(*formula->default_value)));
    return udop;
} catch (const Error&) {
    return udop;  // A node reports it.
}

class DiagramMaker {
public:
    DiagramMaker(const Json& graph, const Scope& scope, const Survey& survey)
        : graph_(graph), scope_(scope), survey_(survey) {}

    Diagram run() && {
        const bool has_ports = !scope_.prefix.empty() || has(graph_, "inputs") || has(graph_, "outputs");
        if (has_ports) add({.name = std::string(inlet), .kind = Block::Kind::ports, .title = "Inputs"});
        for (const Json::Member& node : members(get(graph_, "nodes"))) add(node_block(node.key, node.value));
        if (has_ports) add({.name = std::string(outlet), .kind = Block::Kind::ports, .title = "Outputs"});
        for (const WrittenWire& wire : wires_of(graph_)) draw_wire(wire);
        if (has_ports) {
            block(std::string(inlet)).outputs.emplace_back();
            block(std::string(outlet)).inputs.emplace_back();
        }
        mark_findings();
        diagram_.notes = notes_of(graph_);
        diagram_.spots = spots_of(graph_);
        std::erase_if(diagram_.spots, [&](const auto& spot) { return !blocks_.contains(spot.first); });
        return std::move(diagram_);
    }

private:
    void add(Block block) {
        if (blocks_.emplace(block.name, diagram_.blocks.size()).second)
            diagram_.blocks.push_back(std::move(block));
    }

    Block& block(const std::string& name) {
        if (!blocks_.contains(name)) add({.name = name, .title = "no such node"});
        return diagram_.blocks[blocks_[name]];
    }

    Block node_block(const std::string& name, const Json& node) {
        Block block{.name = name,
                    .title = shown(get(node, has(node, "udop") ? "udop" : "graph")),
                    .description = text_of(get(node, has(node, "comment") ? "comment" : "description")),
                    .facts = facts_of(node),
                    .loop = loop_frame(node, scope_.prefix + name, survey_)};
        const auto found = survey_.nodes.find(scope_.prefix + name);
        if (found == survey_.nodes.end()) return block;
        const auto& [component, subgraph, inputs, outputs] = found->second;
        block.kind = component ? Block::Kind::udop : Block::Kind::subgraph;
        if (component) block.category = component->udop.category;
        if (component && block.description.empty()) block.description = component->udop.description;
        for (const PortSurvey& port : inputs) {
            block.inputs.push_back(
                {port.name, port.inferred,
                 component ? without_defaults(port.inferred, component->udop, node) : port.inferred});
            block.inputs.back().is_optional = port.is_optional;
            declared_[{name, port.name}] = &port.declared;
        }
        for (const PortSurvey& port : outputs) block.outputs.push_back({port.name, port.inferred});
        return block;
    }

    /// A port that the node lacks is drawn all the same, so that its wire can be seen and removed.
    Pin& wired_pin(const End& end, bool is_input) {
        Block& owner = block(end.node);
        std::vector<Pin>& pins = is_input ? owner.inputs : owner.outputs;
        auto pin = std::ranges::find(pins, end.port, &Pin::name);
        const bool is_known = owner.kind == Block::Kind::udop || owner.kind == Block::Kind::subgraph;
        if (pin == pins.end()) pin = pins.insert(pin, {.name = end.port, .faulty = is_known});
        pin->wired = true;
        return *pin;
    }

    void draw_wire(const WrittenWire& written) {
        const auto& [from, to] = written.ends;
        if (!wires_.emplace(written.ends, diagram_.wires.size()).second) return;
        const Json& delay = get(*written.value, "delay");
        Wire wire{.ends = written.ends,
                  .form = from.node == inlet ? wired_pin(to, true).form : wired_pin(from, false).form,
                  .delay = delay == Json(0) ? "" : shown(delay),
                  .constant = get(*written.value, "constant") == Json(true)};
        wired_pin(from, false).form = wire.form;
        Pin& input = wired_pin(to, true);
        if (to.node == outlet) input.form = wire.form;
        if (const auto declared = declared_.find(to); declared != declared_.end())
            input.accepts = *declared->second;
        diagram_.wires.push_back(std::move(wire));
    }

    void mark_findings() {
        const Culprits culprits(graph_, scope_);
        for (const Diagnostic& diagnostic : survey_.diagnostics) {
            const Culprit culprit = culprits.of(diagnostic);
            if (culprit.wire) diagram_.wires[wires_.at(*culprit.wire)].findings.add(diagnostic);
            if (culprit.wire || !blocks_.contains(culprit.node)) continue;
            Block& marked = block(culprit.node);
            marked.findings.add(diagnostic);
            for (Pin& pin : marked.inputs)
                if (pin.name == diagnostic.port && diagnostic.node == scope_.prefix + culprit.node)
                    pin.faulty = true;
        }
    }

    const Json& graph_;
    const Scope& scope_;
    const Survey& survey_;
    Diagram diagram_;
    std::map<std::string, std::size_t> blocks_;
    std::map<Connection, std::size_t> wires_;
    std::map<End, const PortForm*> declared_;
};

}  // namespace

void Findings::add(const Diagnostic& diagnostic) {
    if (worst != Severity::error) worst = diagnostic.severity;
    messages.push_back(diagnostic.message + (diagnostic.hint.empty() ? "" : ": " + diagnostic.hint));
}

const Pin* Block::pin(bool is_input, std::string_view port) const {
    const std::vector<Pin>& pins = is_input ? inputs : outputs;
    const auto found = std::ranges::find(pins, port, &Pin::name);
    return found == pins.end() ? nullptr : &*found;
}

std::string Wire::label() const {
    std::vector<std::string> parts;
    if (!form.types.empty()) parts.push_back(describe(form));
    if (!delay.empty()) parts.push_back("delay " + delay);
    if (constant) parts.emplace_back("constant");
    return fmt::format("{}", fmt::join(parts, " · "));
}

const Block* Diagram::block(std::string_view name) const {
    const auto found = std::ranges::find(blocks, name, &Block::name);
    return found == blocks.end() ? nullptr : &*found;
}

const Wire* Diagram::wire_into(const End& input) const {
    const auto found = std::ranges::find_if(wires, [&](const Wire& wire) { return wire.ends.to == input; });
    return found == wires.end() ? nullptr : &*found;
}

Diagram make_diagram(const Json& graph, const Scope& scope, const Survey& survey) {
    return DiagramMaker(graph, scope, survey).run();
}

Block block_for(const Udop& declared) {
    const Udop udop = with_default_formula(declared);
    Block block{.kind = Block::Kind::udop, .title = udop.name, .category = udop.category};
    for (const PortDeclaration& port : udop.inputs)
        block.inputs.push_back({port.name, declared_form(port, udop), declared_form(port, udop)});
    for (const ParameterDeclaration& parameter : udop.parameters)
        if (parameter.takes_edge())
            block.inputs.push_back({.name = parameter.name,
                                    .form = declared_form(parameter, udop),
                                    .accepts = declared_form(parameter, udop),
                                    .is_optional = true});
    for (const PortDeclaration& port : udop.outputs)
        block.outputs.push_back({port.name, declared_form(port, udop)});
    for (const char* way : {"0", "1"}) {
        if (udop.builtin == Builtin::deal)
            block.outputs.push_back({std::string("out") + way, block.inputs[0].form});
        if (udop.builtin == Builtin::merge)
            block.inputs.push_back({std::string("in") + way, block.outputs[0].form, block.outputs[0].form});
    }
    return block;
}

std::optional<LoopFrame> loop_frame(const Json& node, const std::string& full_name, const Survey& survey) {
    if (!has(node, "loop")) return std::nullopt;
    const Json& loop = get(node, "loop");
    const auto number = [&](const char* key) {
        const auto value = survey.values.find(full_name + ".loop." + key);
        return value == survey.values.end() ? shown(get(loop, key)) : to_string(value->second);
    };
    std::vector<std::string> parts;
    if (has(loop, "until")) parts.push_back("until " + shown(get(loop, "until")));
    if (has(loop, "count"))
        parts.push_back(fmt::format("{}{} times", parts.empty() ? "" : "at most ", number("count")));
    if (has(loop, "every")) parts.push_back("emits every " + number("every"));
    LoopFrame frame{fmt::format("{}", fmt::join(parts, ", "))};
    for (const Json::Member& carried : members(get(loop, "carry")))
        for (const Json& input : elements(carried.value))
            frame.carries.push_back({carried.key, shown(input)});
    return frame;
}

}  // namespace udop::editor
