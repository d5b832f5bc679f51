#include "prober/slurm_nodes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "model/host_names.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

/// The value of `Key=value` in a line, or nothing.
std::string_view field(std::string_view line, std::string_view key) {
    for (const std::string_view word : text::words(line))
        if (word.starts_with(key) && word.substr(key.size()).starts_with('='))
            return word.ends_with("=(null)") ? "" : word.substr(key.size() + 1);
    return {};
}

long number(std::string_view line, std::string_view key) {
    return text::parse_number<long>(field(line, key)).value_or(0);
}

bool takes_jobs(std::string_view state) {
    return std::ranges::none_of(text::words(state, "+*"), [](std::string_view flag) {
        return text::is_any_of(flag, {"DOWN", "DRAIN", "DRAINED", "DRAINING", "FAIL", "FUTURE", "INVALID_REG",
                                      "NOT_RESPONDING"});
    });
}

/// From "gpu:a100:4(S:0-1),mps:100".
void count_gpus(std::string_view resources, NodeKind& kind) {
    for (const std::string_view resource : text::split(resources, ',')) {
        const std::string_view plain = resource.substr(0, resource.find('('));
        const std::vector<std::string_view> parts = text::words(plain, ":");
        if (parts.empty() || parts.front() != "gpu") continue;
        kind.has_mixed_gpus = kind.gpus > 0;
        kind.gpus += text::parse_number<int>(parts.back()).value_or(1);
        kind.resources += plain;
    }
}

NodeKind kind_of(std::string_view line) {
    // A site may count each thread as a CPU, or each core.
    const long cores =
        std::min(number(line, "CPUTot"), number(line, "Sockets") * number(line, "CoresPerSocket"));
    NodeKind kind{.cores = static_cast<int>(std::max(cores - number(line, "CoreSpecCount"), 1L))};
    // One MiB is what Slurm has where the site gave none.
    if (const long mebibytes = number(line, "RealMemory") - number(line, "MemSpecLimit"); mebibytes > 1)
        kind.memory = mebibytes << 20;
    count_gpus(field(line, "Gres"), kind);
    for (const std::string_view feature : text::words(field(line, "AvailableFeatures"), ","))
        kind.features.emplace(feature);
    return kind;
}

std::vector<std::string> names_in(std::string_view line, std::string_view key) {
    const std::string_view pattern = field(line, key);
    return pattern.empty() ? std::vector<std::string>() : expand_host_names(pattern);
}

}  // namespace

std::string choose_partition(std::string_view partitions, const std::string& wanted) {
    std::vector<std::string> names;
    for (const std::string_view word : text::words(partitions)) {
        const bool is_default = word.ends_with('*');
        names.emplace_back(word.substr(0, word.size() - (is_default ? 1 : 0)));
        if (wanted.empty() ? is_default : wanted == names.back()) return names.back();
    }
    throw DiagnosticError({.message = wanted.empty() ? "Slurm has no default partition"
                                                     : fmt::format("Slurm has no partition '{}'", wanted),
                           .hint = spelling_hint(wanted, names, "give --partition one of")});
}

Partition read_partition(std::string_view nodes, const std::string& name) {
    const auto traits = [](const NodeKind& kind) {
        return std::tuple(kind.cores, kind.memory.value_or(0) >> 30, kind.resources, kind.features);
    };
    Partition partition;
    std::map<decltype(traits({})), std::size_t> numbers;
    for (const std::string_view line : text::lines(nodes)) {
        if (!text::contains(text::words(field(line, "Partitions"), ","), name)) continue;
        if (!takes_jobs(field(line, "State"))) {
            partition.unavailable.emplace_back(field(line, "NodeName"));
            continue;
        }
        const NodeKind node = kind_of(line);
        const auto [entry, is_new] = numbers.try_emplace(traits(node), partition.kinds.size());
        NodeKind& kind = is_new ? partition.kinds.emplace_back(node) : partition.kinds[entry->second];
        kind.names.emplace_back(field(line, "NodeName"));
        kind.memory = std::min(kind.memory, node.memory);
    }
    return partition;
}

std::string constraint_for(const std::vector<std::string>& names, const Partition& partition) {
    std::map<std::string, std::pair<std::size_t, std::size_t>> holders;  // Of each tag, here and elsewhere.
    std::size_t kinds_here = 0;
    for (const NodeKind& kind : partition.kinds) {
        const bool is_here = text::contains(names, kind.names.front());
        kinds_here += is_here ? 1 : 0;
        for (const std::string& feature : kind.features)
            (is_here ? holders[feature].first : holders[feature].second)++;
    }
    std::vector<std::string> tags;
    for (const auto& [tag, counts] : holders)
        if (counts.first == kinds_here && counts.second < partition.kinds.size() - kinds_here)
            tags.push_back(tag);
    return fmt::to_string(fmt::join(tags, "&"));
}

bool read_topology(std::string_view topology, Cluster& cluster) {
    std::map<std::string, std::string> leaf_of_node;
    std::map<std::string, std::string> parent_of;
    for (const std::string_view line : text::lines(topology)) {
        const std::string name(field(line, "SwitchName"));
        if (name.empty()) continue;
        const std::vector<std::string> children = names_in(line, "Switches");
        for (const std::string& child : children) parent_of.try_emplace(child, name);
        if (!children.empty()) continue;  // Its `Nodes` are those of its children.
        for (const std::string& node : names_in(line, "Nodes")) leaf_of_node.try_emplace(node, name);
    }
    if (leaf_of_node.empty()) return true;

    Network network = cluster.network;
    std::map<std::string, int> numbers;
    const auto number_of = [&](const std::string& leaf) {
        std::vector<std::string> path{leaf};
        while (parent_of.contains(path.back()) && path.size() <= parent_of.size())
            path.push_back(parent_of.at(path.back()));
        std::optional<int> parent;
        for (; !path.empty(); path.pop_back()) {
            const auto [entry, is_new] = numbers.try_emplace(path.back(), numbers.size());
            if (is_new) network.switches.push_back({path.back(), parent});
            parent = entry->second;
        }
        return numbers.at(leaf);
    };
    for (const HostGroup& group : cluster.groups) {
        for (const std::string& node : group.names) {
            if (!leaf_of_node.contains(node)) return false;
            network.switch_of_host.push_back(number_of(leaf_of_node.at(node)));
        }
    }
    cluster.network = std::move(network);
    return true;
}

}  // namespace udop
