#include "profiler/old_keys.hpp"

#include <fmt/format.h>

#include "base/files.hpp"

// Stored files depend on every byte that is hashed here.
namespace udop {
namespace {
namespace fs = std::filesystem;

std::string old_node_key(const Dataflow& flow, const Node& node) {
    Hasher hasher;
    add_shapes(hasher, node);
    for (const Parameter& parameter : node.parameters)
        hasher.add(parameter.name).add(to_string(flow.settings[parameter.setting].value));
    return hasher.hex();
}

void add_old_input_files(Hasher& hasher, const Dataflow& flow, const Node& source) {
    for (const Parameter& parameter : source.parameters) {
        const Setting& setting = flow.settings[parameter.setting];
        if (setting.type.kind != ParameterType::Kind::path) continue;
        const fs::path path = to_string(setting.value);
        std::error_code missing;
        hasher.add(fmt::format("{} {}", fs::file_size(path, missing),
                               fs::last_write_time(path, missing).time_since_epoch().count()));
    }
}

std::string graph_key(const Application& app, const std::vector<KernelSources>& kernels) {
    Hasher hasher;
    for (const KernelSources& kernel : kernels) hasher.add(kernel.build_hash);
    for (std::size_t index = 0; index < app.flow.nodes.size(); index++) {
        const Node& node = app.flow.nodes[index];
        if (node.outputs.empty()) continue;
        hasher.add(old_node_key(app.flow, node)).add(std::to_string(app.origins[index].tokens.value_or(-1)));
        if (node.inputs.empty()) add_old_input_files(hasher, app.flow, node);
    }
    add_links(hasher, app.flow);
    return hasher.hex();
}

std::string fingerprint(const Toolchain& toolchain, const fs::path& runtime) {
    Hasher hasher;
    hasher.add(compilers_hash(toolchain)).add(std::to_string(toolchain.machine.cores));
    for (const Gpu& gpu : toolchain.machine.gpus)
        if (gpu.has_cuda) hasher.add(gpu.model);
    return hasher.add(read_file(runtime)).hex();
}

/// The probes with their two keys of format 1, for this archive of the runtime.
Probes with_old_keys(const Application& app, Probes probes, const Toolchain& toolchain,
                     const fs::path& runtime) {
    for (std::vector<Probe>& of_node : probes)
        std::erase_if(of_node, [](const Probe& probe) { return probe.excerpt.has_value(); });
    const std::vector<KernelUse> uses = kernel_uses(probes);
    const std::vector<KernelSources> kernels = kernel_sources(app, uses, toolchain);
    const std::string surroundings = fingerprint(toolchain, runtime);
    const std::string graph = graph_key(app, kernels);
    for (std::size_t use = 0; use < uses.size(); use++) {
        const Node& node = app.flow.nodes[uses[use].node];
        const bool shapes_vary = std::ranges::count(fixed_extents(node), -1) > 0;
        for (Probe& probe : probes[uses[use].node]) {
            if (probe.pattern.kernel != uses[use].kernel) continue;
            Hasher hasher;
            hasher.add(surroundings).add(kernels[use].build_hash).add(probe.pattern.kernel->name);
            hasher.add(old_node_key(app.flow, node)).add(to_string(probe.pattern.parts));
            probe.key = hasher.add(std::to_string(probe.seats)).add(shapes_vary ? graph : "").hex();
            probe.graph_key = hasher.add(graph).add(node.name).hex();
        }
    }
    return probes;
}

}  // namespace

void adopt_old_rows(const Application& app, const Keys& keys, const HostKind& here, const Probes& probes,
                    Toolchain toolchain, const fs::path& earlier_output, ProfileDatabase& database) {
    toolchain.target_cpus.clear();
    std::vector<StoredTime> adopted;
    std::vector<std::string> replaced;
    for (const fs::path& folder : {earlier_output / "build", toolchain.prefix / "lib/udop"}) {
        const fs::path runtime = folder / "libudop_runtime.a";
        if (std::error_code ignored; !fs::is_regular_file(runtime, ignored)) continue;
        Probes old = with_old_keys(app, probes, toolchain, runtime);
        for (int node = 0; node < std::ssize(old); node++) {
            for (const Probe& probe : old[node]) {
                const std::optional<StoredTime> found = database.find(probe.key);
                if (!found) continue;
                const auto same = std::ranges::find_if(probes[node], [&](const Probe& other) {
                    return !other.excerpt && other.pattern == probe.pattern;
                });
                StoredTime& row = adopted.emplace_back(keys.trial_row(here, node, *same));
                row.seconds = found->seconds;
                row.measured = found->measured;
                replaced.push_back(found->key);
            }
        }
    }
    database.store(adopted, ProfileDatabase::Keep::first, replaced);
}

}  // namespace udop
