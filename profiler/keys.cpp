#include "profiler/keys.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "model/planning/steps.hpp"
#include "profiler/excerpts.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

void add_ports(Hasher& hasher, const std::vector<Port>& ports) {
    for (const Port& port : ports) {
        hasher.add(fmt::format("{} {} {} {}", port.name, to_string(port.type), port.border,
                               port.reduction.has_value()));
        for (const Axis& axis : port.axes)
            hasher.add(fmt::format("{} {} {} {}", axis.extent.text(), axis.split_axis, axis.halo,
                                   static_cast<int>(axis.boundary)));
    }
}

bool is_path(const Setting& setting) { return setting.type.kind == ParameterType::Kind::path; }

/// The node's types, shapes and parameters. Its name, its count and its loops' counts are left out.
std::string node_key(const Dataflow& flow, const Node& node) {
    Hasher hasher;
    add_shapes(hasher, node);
    for (const Parameter& parameter : node.parameters) {
        const Setting& setting = flow.settings[parameter.setting];
        const std::string value = to_string(setting.value);
        hasher.add(parameter.name).add(is_path(setting) ? fs::path(value).filename().string() : value);
    }
    return hasher.hex();
}

std::string code_key(const Kernel& kernel, const KernelSources& sources) {
    std::multiset<std::string> contents;
    for (const auto& [path, hash] : sources.files) contents.insert(hash);
    Hasher hasher;
    hasher.add(kernel.name);
    for (const std::string& hash : contents) hasher.add(hash);
    // What is compiled is a copy, or a translation.
    if (kernel.language == Language::opencl || kernel.is_twin) hasher.add(sources.build_hash);
    // The annotations may be in a file that no compiler reads.
    for (const std::vector<std::string>* words : {&kernel.flags, &kernel.link, &kernel.features})
        for (const std::string& word : *words)
            if (word.find('/') == std::string::npos) hasher.add(word);
    return hasher.hex();
}

/// A kernel that does not build has none. That is an error only once it is timed or chosen.
std::vector<KernelSources> sources_of_sound_kernels(const Application& app,
                                                    const std::vector<KernelUse>& uses,
                                                    const Toolchain& toolchain) try {
    return kernel_sources(app, uses, toolchain);
} catch (const Error&) {
    std::vector<KernelSources> sources(uses.size());
    std::set<const Kernel*> broken;
    for (std::size_t use = 0; use < uses.size(); use++) {
        try {
            if (!broken.contains(uses[use].kernel))
                sources[use] = kernel_sources(app, {uses[use]}, toolchain).front();
        } catch (const Error&) {
            broken.insert(uses[use].kernel);
        }
    }
    return sources;
}

/// A file's size and its start, or a folder's names. Their dates would not survive a copy.
void add_contents(Hasher& hasher, const fs::path& path) {
    constexpr std::size_t most_bytes = 1 << 16;
    std::error_code missing;
    if (fs::is_regular_file(path, missing)) {
        std::string start(most_bytes, '\0');
        std::ifstream(path, std::ios::binary).read(start.data(), most_bytes);
        hasher.add(std::to_string(fs::file_size(path, missing))).add(start);
        return;
    }
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, missing))
        names.insert(entry.path().filename());
    for (const std::string& name : names) hasher.add(name);
}

void add_input_files(Hasher& hasher, const Dataflow& flow, const Node& source) {
    for (const Parameter& parameter : source.parameters)
        if (const Setting& setting = flow.settings[parameter.setting]; is_path(setting))
            add_contents(hasher, to_string(setting.value));
}

/// "I=128 J=128 K=256", with "?" for an extent that is fixed at run time.
std::string describe_shapes(const Node& node, const NodeOrigin& origin) {
    std::vector<std::string> words;
    for (const auto& [name, type] : origin.types)
        words.push_back(fmt::format("{}={}", name, to_string(type)));
    for (const Dimension& dimension : node.dimensions)
        words.push_back(dimension.name + "=" + (dimension.extent ? std::to_string(*dimension.extent) : "?"));
    return fmt::format("{}", fmt::join(words, " "));
}

/// Other kernels' times hold whichever OpenCL drivers are installed.
std::string identity_for(const Pattern& pattern, const HostKind& kind) {
    const bool uses_opencl = pattern.on_gpu() && pattern.kernel->target == Target::opencl;
    return uses_opencl && !kind.machine.opencl.empty() ? kind.identity + kind.machine.opencl.front().model
                                                       : kind.identity;
}

StoredTime row_of(const HostKind& kind, const Node& node, const NodeOrigin& origin, const Pattern& pattern) {
    const std::string& udop = origin.component->udop.name;
    return {.kernel = pattern.kernel != nullptr ? pattern.kernel->name : udop,
            .workers = pattern.workers,
            .udop = udop,
            .shapes = describe_shapes(node, origin),
            .hardware = kind.hardware};
}

}  // namespace

Keys::Keys(const Application& app, const Candidates& candidates, const Toolchain& toolchain)
    : app_(app), subjects_(candidates.size()) {
    std::vector<KernelUse> uses;
    for (int node = 0; node < std::ssize(candidates); node++) {
        for (const Kernel* kernel : candidates[node]) uses.push_back({node, kernel});
        if (app.flow.nodes[node].builtin)
            subjects_[node][nullptr].key = app.origins[node].component->udop.name;
    }
    Hasher graph;
    const std::vector<KernelSources> sources = sources_of_sound_kernels(app, uses, toolchain);
    for (std::size_t use = 0; use < uses.size(); use++) {
        const auto [node, kernel] = uses[use];
        const Subject& subject =
            subjects_[node][kernel] = {code_key(*kernel, sources[use]), sources[use].files};
        if (!app.flow.nodes[node].outputs.empty()) graph.add(subject.key);
    }

    std::vector<std::string> node_keys;
    for (std::size_t index = 0; index < app.flow.nodes.size(); index++) {
        const Node& node = app.flow.nodes[index];
        node_keys.push_back(node_key(app.flow, node));
        if (node.outputs.empty()) continue;
        graph.add(node_keys.back()).add(std::to_string(app.origins[index].tokens.value_or(-1)));
        if (node.inputs.empty()) add_input_files(graph, app.flow, node);
    }
    add_links(graph, app.flow);
    graph_ = graph.hex();

    for (std::size_t node = 0; node < subjects_.size(); node++) {
        // Shapes that are fixed at run time may follow from anything upstream.
        const bool shapes_vary = std::ranges::count(fixed_extents(app.flow.nodes[node]), -1) > 0;
        for (auto& [kernel, subject] : subjects_[node]) {
            Hasher hasher;
            hasher.add(subject.key).add(node_keys[node]).add(shapes_vary ? graph_ : "");
            // An iteration costs less in a loop that lets a call make several.
            if (kernel != nullptr && kernel->steps > 1)
                hasher.add(std::to_string(steps_of(app.flow, static_cast<int>(node), *kernel)));
            subject.key = hasher.hex();
        }
    }
}

void Keys::assign(const HostKind& kind, Probes& probes) const {
    for (std::size_t node = 0; node < probes.size(); node++) {
        for (Probe& probe : probes[node]) {
            Hasher hasher;
            hasher.add(identity_for(probe.pattern, kind)).add(subjects_[node].at(probe.pattern.kernel).key);
            hasher.add(to_string(probe.pattern.parts)).add(std::to_string(probe.seats));
            probe.key = hasher.add(probe.excerpt ? "excerpt" + to_string(probe.excerpt->extents) : "").hex();
            probe.graph_key = hasher.add(graph_).add(app_.flow.nodes[node].name).hex();
        }
    }
}

std::string Keys::run_key(const HostKind& kind, int node, const Pattern& pattern) const {
    Hasher hasher;
    hasher.add("run").add(identity_for(pattern, kind)).add(subjects_[node].at(pattern.kernel).key);
    // A run's time is that of its data, which two nodes with one kernel need not share.
    hasher.add(app_.flow.nodes[node].name);
    add_tiling(hasher, app_.origins[node].tiling);
    return hasher.add(to_string(pattern.parts)).add(std::to_string(pattern.workers)).hex();
}

StoredTime Keys::trial_row(const HostKind& kind, int node, const Probe& probe) const {
    const Node& whole = app_.flow.nodes[node];
    StoredTime row = row_of(kind, probe.excerpt ? cut_down(whole, probe.excerpt->extents) : whole,
                            app_.origins[node], probe.pattern);
    row.key = probe.key;
    if (probe.excerpt) row.shapes += row.shapes.empty() ? "(excerpt)" : " (excerpt)";
    return row;
}

StoredTime Keys::run_row(const HostKind& kind, int node, const Pattern& pattern) const {
    StoredTime row = row_of(kind, app_.flow.nodes[node], app_.origins[node], pattern);
    row.key = run_key(kind, node, pattern);
    row.from_run = true;
    return row;
}

void add_shapes(Hasher& hasher, const Node& node) {
    add_ports(hasher, node.inputs);
    add_ports(hasher.add("outputs"), node.outputs);
    for (const Dimension& dimension : node.dimensions)
        hasher.add(dimension.name).add(std::to_string(dimension.extent.value_or(-1)));
}

void add_tiling(Hasher& hasher, const TilingRequest& request) {
    if (request.is_off) hasher.add("untiled");
    if (request.depth) hasher.add(fmt::format("depth {}", *request.depth));
    if (request.tile) hasher.add("tile " + to_string(*request.tile));
}

void add_links(Hasher& hasher, const Dataflow& flow) {
    for (const Link& link : flow.links)
        hasher.add(fmt::format("{}.{} {}.{} {} {} {}", link.from.node, link.from.port, link.to.node,
                               link.to.port, link.delay, to_string(initial_value(flow, link)),
                               link.constant));
}

}  // namespace udop
