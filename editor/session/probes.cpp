#include "editor/session/probes.hpp"

#include <algorithm>

#include "editor/document/json_access.hpp"
#include "editor/document/nodes.hpp"

namespace udop::editor {

std::string Probes::trace(const std::string& prefix, const End& output) const {
    if (output.node == inlet) {
        if (prefix.empty()) return {};
        const Scope outer = session_.scope_around(prefix);
        const End input{prefix.substr(outer.prefix.size(), prefix.size() - outer.prefix.size() - 1),
                        output.port};
        // Only the first iteration takes a carried input from outside.
        const std::string carried =
            carried_to(get_at(session_.graph_in(outer.file), {"nodes", input.node}), input.port);
        if (!carried.empty()) return trace(outer.prefix, {input.node, carried});
        for (const WrittenWire& wire : wires_of(session_.graph_in(outer.file)))
            if (wire.ends.to == input) return trace(outer.prefix, wire.ends.from);
        return {};
    }
    const auto node = session_.survey().nodes.find(prefix + output.node);
    if (node == session_.survey().nodes.end()) return {};
    if (!node->second.subgraph) return prefix + output.text();
    for (const auto& [name, source] : node->second.subgraph->outputs)
        if (name.text == output.port) return trace(node->first + '.', {source.node, source.port});
    return {};
}

std::string Probes::source_of(const Connection& wire) const try {
    return trace(session_.scope().prefix, wire.from);
} catch (const Error&) {
    return {};
}

bool Probes::is_on(const Connection& wire) const {
    return !outputs_.empty() && outputs_.contains(source_of(wire));
}

bool Probes::toggle(const Connection& wire) {
    const std::string output = source_of(wire);
    return !output.empty() && outputs_.erase(output) == 0 && outputs_.insert(output).second;
}

std::vector<std::string> Probes::outputs() const {
    std::vector<std::string> present;
    for (const std::string& output : outputs_) {
        const std::size_t dot = output.rfind('.');
        const auto node = session_.survey().nodes.find(output.substr(0, dot));
        if (node != session_.survey().nodes.end() && node->second.component &&
            std::ranges::count(node->second.outputs, output.substr(dot + 1), &PortSurvey::name) > 0)
            present.push_back(output);
    }
    return present;
}

}  // namespace udop::editor
