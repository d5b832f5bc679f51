#include "cltrace/report/graph_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/json.hpp"
#include "base/text.hpp"

namespace udop::cltrace {
namespace {

struct Port {
    std::string name;
    std::uint64_t bytes;
};

struct ExportedNode {
    std::string name;
    std::vector<Port> inputs, outputs;
    std::map<int, std::size_t> output_of_buffer;
    std::set<std::pair<int, std::size_t>> sources;
};

/// Its ASCII letters and digits, with an underscore for each run of anything else between them.
std::string identifier(std::string_view words) {
    std::string name;
    for (const char letter : words)
        if (letter != '_' && text::is_name_part(letter))
            name += letter;
        else if (!name.empty() && name.back() != '_')
            name += '_';
    if (name.ends_with('_')) name.pop_back();
    return name;
}

std::string node_name(const std::string& title, int group) {
    const std::string name = identifier(fmt::format("{}_{}", title, group + 1));
    return text::is_digit(name.front()) ? "kernel_" + name : name;
}

std::string kernel_text(const ExportedNode& node, const std::string& description) {
    std::string ports;
    for (const Port& port : node.inputs) ports += fmt::format("/// + uint8[{}] {}\n", port.bytes, port.name);
    for (const Port& port : node.outputs) ports += fmt::format("/// - uint8[{}] {}\n", port.bytes, port.name);
    return fmt::format(
        "\n/// UDOP Traced_{0}\n/// {1}\n{2}/// CATEGORY Traced\n\n/// KERNEL traced_{0}\n/// > "
        "Traced_{0}\n/// @cpu\nint traced_{0}(void) {{ return unwritten(\"{0}\"); }}\n",
        node.name, description, ports);
}

}  // namespace

ExportedGraph export_graph(const Analysis& analysis, const Folding& folding) {
    const History& history = analysis.history;
    std::map<int, ExportedNode> nodes;
    for (int group = 0; group < std::ssize(folding.groups); group++)
        if (const Command& first = history.commands[folding.groups[group].first];
            first.operation == Operation::launch || !first.accesses.empty())
            nodes[group].name = node_name(history.titles[first.title], group);

    Json::Array edges;
    for (const Dependence& dependence : analysis.dependences) {
        const int from = folding.group_of[dependence.from], to = folding.group_of[dependence.to];
        if (!dependence.is_true() || !nodes.contains(from) || !nodes.contains(to)) continue;
        ExportedNode &writer = nodes[from], &reader = nodes[to];
        // Buffers that take turns in one argument are one port.
        const std::vector<Access>& written = history.commands[dependence.from].accesses;
        const auto access = std::ranges::find_if(
            written, [&](const Access& each) { return each.buffer == dependence.buffer && each.is_write; });
        const auto [entry, is_new] = writer.output_of_buffer.try_emplace(
            access == written.end() ? none : static_cast<int>(access - written.begin()),
            writer.outputs.size());
        const std::string contents =
            dependence.buffer == none ? "host" : identifier(history.buffers[dependence.buffer].name);
        if (is_new) {
            const int buffer = dependence.buffer != none ? dependence.buffer
                               : written.empty()         ? none
                                                         : written.front().buffer;
            writer.outputs.push_back(
                {fmt::format("out{}_{}", writer.outputs.size() + 1, contents),
                 buffer == none ? 1 : std::max<std::uint64_t>(history.buffers[buffer].bytes, 1)});
        }
        if (!reader.sources.emplace(from, entry->second).second) continue;
        const Port output = writer.outputs[entry->second];
        Json& edge = edges.emplace_back();
        edge.set("from", writer.name + "." + output.name);
        edge.set("to", reader.name + "." +
                           reader.inputs
                               .emplace_back(Port{fmt::format("in{}_{}", reader.inputs.size() + 1, contents),
                                                  output.bytes})
                               .name);
        if (to <= from) edge.set("delay", 1);
        if (to > from && folding.groups[from].count == 1 && folding.groups[to].count > 1)
            edge.set("constant", true);
    }

    ExportedGraph exported{.kernels =
                               "/* Written by udop-cltrace. A trace does not hold what the program computes, "
                               "so each kernel is yours to write. */\n#include <stdio.h>\n\n"
                               "static int unwritten(const char* node) {\n    fprintf(stderr, \"%s: write "
                               "its kernel first\\n\", node);\n    return -1;\n}\n"};
    Json graph, all_nodes = Json::Object();
    for (const auto& [index, node] : nodes) {
        const Group& group = folding.groups[index];
        Json entry;
        entry.set("udop", "Traced_" + node.name);
        if (node.inputs.empty() && group.count > 1) entry.set("count", group.count);
        all_nodes.set(node.name, entry);
        exported.kernels +=
            kernel_text(node, fmt::format("It ran {} time{}, for {} in all.", group.count,
                                          group.count == 1 ? "" : "s", seconds_text(group.seconds)));
    }
    graph.set("version", 1);
    graph.set("description", "The true dependencies of " + history.program + ".");
    graph.set("include", Json::Array{exported_kernels_name});
    graph.set("nodes", all_nodes);
    graph.set("edges", edges);
    exported.graph = graph.dump();
    return exported;
}

}  // namespace udop::cltrace
