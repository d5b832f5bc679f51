#include "profiler/keys.hpp"

#include <fmt/format.h>

#include "toolchain/build.hpp"
#include "toolchain/hash.hpp"

namespace udop {
namespace {

void add_ports(Hasher& hasher, const std::vector<Port>& ports) {
    for (const Port& port : ports) {
        hasher.add(fmt::format("{} {} {} {}", port.name, to_string(port.type), port.border,
                               port.reduction.has_value()));
        for (const Axis& axis : port.axes)
            hasher.add(fmt::format("{} {} {} {}", axis.extent.text(), axis.split_axis, axis.halo,
                                   static_cast<int>(axis.boundary)));
    }
}

/// The node's types, shapes and parameters. Its name, its count and its loops' counts are left out.
std::string node_key(const Dataflow& flow, const Node& node) {
    Hasher hasher;
    add_ports(hasher, node.inputs);
    add_ports(hasher.add("outputs"), node.outputs);
    for (const Dimension& dimension : node.dimensions)
        hasher.add(dimension.name).add(std::to_string(dimension.extent.value_or(-1)));
    for (const Parameter& parameter : node.parameters)
        hasher.add(parameter.name).add(to_string(flow.settings[parameter.setting].value));
    return hasher.hex();
}

/// The size and age of the files that a source names.
void add_input_files(Hasher& hasher, const Dataflow& flow, const Node& source) {
    for (const Parameter& parameter : source.parameters) {
        const Setting& setting = flow.settings[parameter.setting];
        if (setting.type.kind != ParameterType::Kind::path) continue;
        const std::filesystem::path path = to_string(setting.value);
        std::error_code missing;
        hasher.add(fmt::format("{} {}", std::filesystem::file_size(path, missing),
                               std::filesystem::last_write_time(path, missing).time_since_epoch().count()));
    }
}

/// All that decides which tokens a trial gives each node.
std::string graph_key(const Application& app, const std::vector<std::string>& kernel_keys) {
    Hasher hasher;
    for (const std::string& key : kernel_keys) hasher.add(key);
    for (std::size_t index = 0; index < app.flow.nodes.size(); index++) {
        const Node& node = app.flow.nodes[index];
        if (node.outputs.empty()) continue;
        hasher.add(node_key(app.flow, node)).add(std::to_string(app.origins[index].tokens.value_or(-1)));
        if (node.inputs.empty()) add_input_files(hasher, app.flow, node);
    }
    for (const Link& link : app.flow.links)
        hasher.add(fmt::format("{}.{} {}.{} {} {} {}", link.from.node, link.from.port, link.to.node,
                               link.to.port, link.delay, to_string(initial_value(app.flow, link)),
                               link.constant));
    return hasher.hex();
}

}  // namespace

std::vector<KernelUse> kernel_uses(const Probes& probes) {
    std::vector<KernelUse> uses;
    for (int node = 0; node < std::ssize(probes); node++)
        for (const Probe& probe : probes[node])
            if (probe.widest) uses.push_back({node, probe.pattern.kernel});
    return uses;
}

void assign_keys(const Application& app, Probes& probes, const Toolchain& toolchain) {
    const std::vector<KernelUse> uses = kernel_uses(probes);
    const std::vector<std::string> code_keys = kernel_keys(app, uses, toolchain);
    const std::string surroundings = fingerprint(toolchain);
    const std::string graph = graph_key(app, code_keys);
    for (std::size_t use = 0; use < uses.size(); use++) {
        const Node& node = app.flow.nodes[uses[use].node];
        // Shapes that are fixed at run time may follow from anything upstream.
        const bool shapes_vary = std::ranges::count(fixed_extents(node), -1) > 0;
        for (Probe& probe : probes[uses[use].node]) {
            if (probe.pattern.kernel != uses[use].kernel) continue;
            Hasher hasher;
            hasher.add(surroundings)
                .add(code_keys[use])
                .add(probe.pattern.kernel->name)
                .add(node_key(app.flow, node));
            hasher.add(to_string(probe.pattern.parts)).add(std::to_string(probe.seats));
            probe.key = hasher.add(shapes_vary ? graph : "").hex();
            probe.graph_key = hasher.add(graph).add(node.name).hex();
        }
    }
}

}  // namespace udop
