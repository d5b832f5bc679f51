#include "model/graph/builtin_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/npy.hpp"
#include "model/graph/limits.hpp"
#include "model/graph/setting_table.hpp"

namespace udop {
namespace {

void fix_parameter(Draft& draft, int node, std::string_view parameter) {
    fix_setting(draft.flow.settings, draft.setting_of(node, parameter),
                "it decides the tokens of " + draft.flow.nodes[node].name);
}

void number_ports(Draft& draft, int node, Diagnostics& diagnostics) {
    fix_parameter(draft, node, "ways");
    NodeDraft& self = draft.nodes[node];
    const long ways = as_integer(draft.value_of(node, "ways").value_or(0L));
    const bool had_room = draft.ways <= max_edges;
    if (ways > max_ways)
        diagnostics.add(
            draft.about_parameter(node, "ways", fmt::format("'ways' may be {} at most", max_ways)));
    else
        draft.ways += ways;
    if (had_room && draft.ways > max_edges)
        diagnostics.add(draft.about_parameter(
            node, "ways", fmt::format("a graph's Deal and Merge nodes may have {} ways in all", max_edges)));
    if (ways == 0 || ways > max_ways || draft.ways > max_edges) {
        self.origin.component = nullptr;
        self.udop = {};
        return;
    }
    const bool deals = self.udop.builtin == Builtin::deal;
    PortDeclaration port = deals ? self.udop.inputs.front() : self.udop.outputs.front();
    for (long way = 0; way < ways; way++) {
        port.name = fmt::format("{}{}", deals ? "out" : "in", way);
        (deals ? self.udop.outputs : self.udop.inputs).push_back(port);
    }
}

void prepare_window(Draft& draft, int node, Diagnostics& diagnostics) {
    fix_parameter(draft, node, "size");
    fix_parameter(draft, node, "tail");
    if (!draft.nodes[node].given.contains("hop"))
        draft.flow.settings[draft.setting_of(node, "hop")].value = draft.value_of(node, "size").value_or(1L);
    const std::vector<std::string> tails = {"drop", "keep", "pad"};
    const std::string tail = to_string(draft.value_of(node, "tail").value_or(tails.front()));
    if (std::ranges::find(tails, tail) == tails.end())
        diagnostics.add(draft.about_parameter(node, "tail", fmt::format("a Window has no tail '{}'", tail),
                                              spelling_hint(tail, tails, "the tails are")));
}

/// Throws Error.
void read_header(Draft& draft, int index, const std::string& path) {
    Node& node = draft.flow.nodes[index];
    NodeDraft& self = draft.nodes[index];
    const NpyHeader header = read_npy_header(path);
    const int skipped = node.stream ? 1 : 0;
    if (header.shape.rank() < skipped)
        throw Error(path + " holds a scalar, which has no axis to stream along");
    if (const auto [type, is_new] = self.origin.types.emplace("T", header.type); type->second != header.type)
        throw Error(
            fmt::format("{} holds {}, not {}", path, to_string(header.type), to_string(type->second)));
    if (node.stream) self.file_tokens = header.shape[0];
    give_axes(draft, index, header.shape.rank() - skipped);
    for (int axis = skipped; axis < header.shape.rank(); axis++)
        node.dimensions[axis - skipped].extent = header.shape[axis];
}

void prepare_file(Draft& draft, int node, Diagnostics& diagnostics) try {
    fix_parameter(draft, node, "stream");
    const std::optional<Value> path = draft.value_of(node, "path");
    const std::optional<Value> stream = draft.value_of(node, "stream");
    if (path == Value("")) throw Error("its path is empty");
    if (!path || !stream || draft.flow.nodes[node].builtin != Builtin::read_npy) return;
    draft.flow.nodes[node].stream = as_bool(*stream);
    read_header(draft, node, to_string(*path));
} catch (const Error& error) {
    diagnostics.add(draft.about_parameter(node, "path",
                                          fmt::format("{}: {}", draft.flow.nodes[node].name, error.what())));
}

AxisDeclaration add_dimension(Draft& draft, int node, const std::string& name,
                              std::optional<long> extent = {}) {
    draft.nodes[node].udop.dimensions.push_back(name);
    draft.flow.nodes[node].dimensions.push_back({name, extent});
    return {.extent = Expression::parse(name)};
}

}  // namespace

std::optional<std::int64_t> least_value(Builtin builtin, std::string_view parameter) {
    if (parameter == "n" && builtin == Builtin::take) return 0;
    if (parameter == "n" || parameter == "ways" || parameter == "size" || parameter == "hop") return 1;
    return std::nullopt;
}

void prepare_builtin(Draft& draft, int node, Diagnostics& diagnostics) {
    const Builtin builtin = *draft.flow.nodes[node].builtin;
    if (builtin == Builtin::deal || builtin == Builtin::merge) number_ports(draft, node, diagnostics);
    if (builtin == Builtin::window) prepare_window(draft, node, diagnostics);
    if (builtin == Builtin::read_npy || builtin == Builtin::write_npy) prepare_file(draft, node, diagnostics);
}

bool lacks_axes(const Udop& udop) {
    return udop.builtin && (udop.inputs.empty() ? udop.outputs : udop.inputs).front().any_shape;
}

void give_axes(Draft& draft, int node, int rank) {
    Udop& udop = draft.nodes[node].udop;
    std::vector<AxisDeclaration> taken;
    for (int axis = 0; axis < rank; axis++)
        taken.push_back(add_dimension(draft, node, fmt::format("D{}", axis)));

    std::vector<AxisDeclaration> given = taken;
    if (udop.builtin == Builtin::window || udop.builtin == Builtin::collect) {
        const std::optional<Value> size = draft.value_of(node, "size");
        const bool all_alike = size && draft.value_of(node, "tail") != Value("keep");
        given.resize(std::max(rank, 1));
        given.front() =
            add_dimension(draft, node, "ROWS", all_alike ? std::optional(as_integer(*size)) : std::nullopt);
    }
    for (auto* ports : {&udop.inputs, &udop.outputs})
        for (PortDeclaration& port : *ports) {
            port.axes = ports == &udop.inputs ? taken : given;
            port.any_shape = false;
        }
}

void check_written_files(const Draft& draft, Diagnostics& diagnostics) {
    std::map<std::filesystem::path, int> writers;
    for (int index = 0; index < std::ssize(draft.nodes); index++) {
        const Node& node = draft.flow.nodes[index];
        const std::optional<Value> path = draft.value_of(index, "path");
        if (node.builtin != Builtin::write_npy || !path) continue;
        const auto [first, is_first] =
            writers.emplace(std::filesystem::path(to_string(*path)).lexically_normal(), index);
        if (!is_first && !first->first.empty() && first->first != "/dev/null")
            diagnostics.add(draft.about_parameter(
                index, "path",
                fmt::format("{} and {} both write {}", draft.flow.nodes[first->second].name, node.name,
                            first->first.string())));
        if (draft.nodes[index].udop.inputs.front().axes.size() == max_rank &&
            draft.value_of(index, "stream") == Value(true))
            diagnostics.add(draft.about_node(
                index, fmt::format("{} would write an array of more than {} axes", node.name, max_rank)));
    }
}

}  // namespace udop
