#include "model/graph/draft.hpp"

#include <algorithm>

namespace udop {

std::string Draft::input_name(PortRef input) const {
    return flow.nodes[input.node].name + '.' + nodes[input.node].udop.inputs[input.port].name;
}

std::string Draft::output_name(PortRef output) const {
    return flow.nodes[output.node].name + '.' + nodes[output.node].udop.outputs[output.port].name;
}

int Draft::setting_of(int node, std::string_view parameter) const {
    const std::vector<Parameter>& parameters = flow.nodes[node].parameters;
    const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
    return found == parameters.end() ? none : found->setting;
}

std::optional<Value> Draft::value_of(int node, std::string_view parameter) const {
    const int setting = setting_of(node, parameter);
    return setting == none ? std::nullopt : std::optional(flow.settings[setting].value);
}

Diagnostic Draft::about_node(int node, std::string message, std::string hint) const {
    return {nodes[node].origin.place, std::move(message), std::move(hint), flow.nodes[node].name};
}

Diagnostic Draft::about_parameter(int node, const std::string& parameter, std::string message,
                                  std::string hint) const {
    Diagnostic diagnostic = about_node(node, std::move(message), std::move(hint));
    const auto given = nodes[node].given.find(parameter);
    if (given != nodes[node].given.end() && given->second.file) diagnostic.place = given->second;
    return diagnostic;
}

Diagnostic Draft::about_link(int link, std::string message, std::string hint) const {
    const auto [node, port] = flow.links[link].to;
    return {links[link].to, std::move(message), std::move(hint), flow.nodes[node].name,
            nodes[node].udop.inputs[port].name};
}

Diagnostic as_warning(Diagnostic diagnostic) {
    diagnostic.severity = Severity::warning;
    return diagnostic;
}

}  // namespace udop
