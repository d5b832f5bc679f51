#include "model/graph/face.hpp"

#include <fmt/format.h>

#include "model/graph/hints.hpp"

namespace udop {
namespace {

Face::Port* find_port(Face& face, bool is_input, const Name& name, Diagnostics& diagnostics) {
    Face::Ports& ports = is_input ? face.inputs : face.outputs;
    if (Face::Port* found = ports.find(name.text)) return found;
    if (!face.is_known) return nullptr;
    const std::string_view side = is_input ? "input" : "output";
    const auto names = [&] {
        std::vector<std::string> all = names_of(ports.all());
        if (is_input) all.insert(all.end(), face.idle_inputs.begin(), face.idle_inputs.end());
        return all;
    };
    std::string hint = hint_among(diagnostics, name.text, names, fmt::format("its {}s are", side));
    if ((is_input ? face.outputs : face.inputs).find(name.text) != nullptr)
        hint = fmt::format("'{}' is an {}; tokens flow from an output to an input", name.text,
                           is_input ? "output" : "input");
    diagnostics.add({.place = name.place,
                     .message = fmt::format("{}.{} is no {} of {}", face.name, name.text, side, face.name),
                     .hint = hint,
                     .node = face.name});
    return nullptr;
}

Face::Ports ports_of(const std::vector<PortDeclaration>& declarations, int node) {
    Face::Ports ports;
    for (const PortDeclaration& declaration : declarations)
        ports.add({declaration.name, {{node, static_cast<int>(ports.all().size())}}});
    return ports;
}

}  // namespace

void Face::Ports::add(Port port) {
    index_.emplace(port.name, all_.size());
    all_.push_back(std::move(port));
}

Face::Port* Face::Ports::find(const std::string& port) {
    const auto found = index_.find(port);
    return found == index_.end() ? nullptr : &all_[found->second];
}

Face::Port* Face::input(const Name& port, Diagnostics& diagnostics) {
    Port* found = find_port(*this, true, port, diagnostics);
    has_misnamed = has_misnamed || found == nullptr;
    return found;
}

Face::Port* Face::output(const Name& port, Diagnostics& diagnostics) {
    return find_port(*this, false, port, diagnostics);
}

Face face_of_node(const Draft& draft, int node) {
    const NodeDraft& self = draft.nodes[node];
    std::vector<std::string> idle_inputs;
    for (const ParameterDeclaration& parameter : self.udop.parameters)
        if (parameter.takes_edge() && text::index_of(self.udop.inputs, parameter.name) == none)
            idle_inputs.push_back(parameter.name);
    return {.name = draft.flow.nodes[node].name,
            .place = self.origin.place,
            .inputs = ports_of(self.udop.inputs, node),
            .outputs = ports_of(self.udop.outputs, node),
            .idle_inputs = idle_inputs,
            .is_known = self.origin.component != nullptr && !self.lacks_formula};
}

}  // namespace udop
