#include "model/graph/face.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace udop {
namespace {

Face::Port* find_port(Face& face, bool is_input, const Name& name, Diagnostics& diagnostics) {
    std::vector<Face::Port>& ports = is_input ? face.inputs : face.outputs;
    const auto found = std::ranges::find(ports, name.text, &Face::Port::name);
    if (found != ports.end()) return &*found;
    if (!face.is_known) return nullptr;

    const std::string_view side = is_input ? "input" : "output";
    std::vector<std::string> names = names_of(ports);
    if (is_input) names.insert(names.end(), face.idle_inputs.begin(), face.idle_inputs.end());
    std::string hint = spelling_hint(name.text, names, fmt::format("its {}s are", side));
    if (std::ranges::count(is_input ? face.outputs : face.inputs, name.text, &Face::Port::name) > 0)
        hint = fmt::format("'{}' is an {}; tokens flow from an output to an input", name.text,
                           is_input ? "output" : "input");
    diagnostics.add({.place = name.place,
                     .message = fmt::format("{}.{} is no {} of {}", face.name, name.text, side, face.name),
                     .hint = hint,
                     .node = face.name});
    return nullptr;
}

std::vector<Face::Port> ports_of(const std::vector<PortDeclaration>& declarations, int node) {
    std::vector<Face::Port> ports;
    for (const PortDeclaration& declaration : declarations)
        ports.push_back({declaration.name, {{node, static_cast<int>(ports.size())}}});
    return ports;
}

}  // namespace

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
