#include "base/probe.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

/// "a, b, c": the first few names that have the prefix.
template <class Named>
std::string names_of(const std::vector<Named>& items, const std::string& prefix = {}) {
    constexpr int most = 12;
    std::string names;
    int count = 0;
    for (const Named& item : items)
        if (item.name.starts_with(prefix) && ++count <= most) names += (count > 1 ? ", " : "") + item.name;
    return count > most ? names + " and " + std::to_string(count - most) + " more" : names;
}

}  // namespace

std::filesystem::path probe_parts(const std::filesystem::path& folder, std::size_t probe, int host) {
    return folder / (std::to_string(probe) + "-from-" + std::to_string(host));
}

PortRef find_output(const Dataflow& flow, std::string_view name) {
    const auto refusal = [&](const std::string& reason) {
        return Error("cannot probe " + std::string(name) + ": " + reason);
    };
    const std::size_t dot = name.rfind('.');
    if (dot == std::string_view::npos) throw refusal("name an output as NODE.PORT");
    const std::string node_name(name.substr(0, dot));
    const std::string quoted = text::in_quotes(node_name);

    const auto node = std::ranges::find(flow.nodes, node_name, &Node::name);
    if (node == flow.nodes.end()) {
        if (const std::string inner = names_of(flow.nodes, node_name + '.'); !inner.empty())
            throw refusal(quoted + " is a subgraph; name one of its nodes: " + inner);
        throw refusal("there is no node " + quoted + "; the nodes are " + names_of(flow.nodes));
    }
    if (node->outputs.empty()) throw refusal("node " + quoted + " has no outputs");
    const auto port = std::ranges::find(node->outputs, name.substr(dot + 1), &Port::name);
    if (port == node->outputs.end()) {
        throw refusal("node " + quoted + " has no output " + text::in_quotes(name.substr(dot + 1)) +
                      "; its outputs are " + names_of(node->outputs));
    }
    return {static_cast<int>(node - flow.nodes.begin()), static_cast<int>(port - node->outputs.begin())};
}

}  // namespace udop
