#include "codegen/roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "codegen/text.hpp"

namespace udop {
namespace {

/// "0-3, 7".
std::string ranges_of(const std::vector<int>& sorted) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < sorted.size(); first = ++last) {
        while (last + 1 < sorted.size() && sorted[last + 1] == sorted[last] + 1) last++;
        ranges.push_back(first == last ? std::to_string(sorted[first])
                                       : fmt::format("{}-{}", sorted[first], sorted[last]));
    }
    return fmt::to_string(fmt::join(ranges, ", "));
}

std::string describe_stage(const Node& node, const Stage& stage) {
    std::string text =
        fmt::format("{}: {}, {} worker{} in all", node.name, stage.kernel.empty() ? "built in" : stage.kernel,
                    stage.workers.size(), stage.workers.size() == 1 ? "" : "s");
    if (stage.parts.rank() > 0) text += fmt::format(", split {}", fmt::join(stage.parts, " x "));
    return text;
}

std::string describe_channel(const Link& link, const Dataflow& flow) {
    const Node& from = flow.nodes[link.from.node];
    const Node& to = flow.nodes[link.to.node];
    std::string text = fmt::format("{}.{} -> {}.{}", from.name, from.outputs[link.from.port].name, to.name,
                                   to.inputs[link.to.port].name);
    if (link.carry) text += " (carried)";
    if (link.constant) text += " (constant)";
    if (link.delay > 0) text += fmt::format(" (delay {})", link.delay);
    return text;
}

/// A program runs only the stages that the plan puts on its host, so one with more kernels serves as well. Hosts
/// without GPU workers keep a program of their own, which needs no CUDA.
std::vector<HostRole> merge(const std::vector<HostRole>& roles, const Program& program) {
    std::vector<bool> needs_gpu(program.stages.size());
    for (std::size_t node = 0; node < needs_gpu.size(); node++)
        needs_gpu[node] = std::ranges::any_of(program.stages[node].workers,
                                              [](const Worker& worker) { return worker.gpu != none; });
    std::vector<HostRole> merged;
    std::map<bool, std::size_t> known;
    for (const HostRole& role : roles) {
        const bool on_gpu =
            std::ranges::any_of(role.nodes, [&](int node) -> bool { return needs_gpu[node]; });
        const auto [found, is_new] = known.emplace(on_gpu, merged.size());
        if (is_new) merged.push_back({fmt::format("role{}", merged.size())});
        std::ranges::copy(role.nodes, back_inserter(merged[found->second].nodes));
        std::ranges::copy(role.hosts, back_inserter(merged[found->second].hosts));
    }
    for (HostRole& role : merged) {
        std::ranges::sort(role.hosts);
        std::ranges::sort(role.nodes);
        role.nodes.erase(std::ranges::unique(role.nodes).begin(), role.nodes.end());
    }
    return merged;
}

}  // namespace

std::vector<HostRole> roles_of(const Program& program) {
    std::vector<std::vector<int>> nodes_of_host(program.hosts.size());
    for (int node = 0; node < std::ssize(program.stages); node++) {
        for (const Worker& worker : program.stages[node].workers) {
            std::vector<int>& nodes = nodes_of_host.at(worker.host);
            if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
        }
    }
    std::vector<HostRole> roles;
    std::map<std::vector<int>, std::size_t> known;
    for (int host = 0; host < std::ssize(nodes_of_host); host++) {
        const auto [found, is_new] = known.emplace(nodes_of_host[host], roles.size());
        if (is_new) roles.push_back({fmt::format("role{}", roles.size()), nodes_of_host[host]});
        roles[found->second].hosts.push_back(host);
    }
    constexpr std::size_t most_programs = 8;
    return roles.size() > most_programs ? merge(roles, program) : roles;
}

std::string describe(const HostRole& role, const Program& program) {
    const auto item = [](const std::string& text) { return "\n//   " + comment_text(text); };
    const auto is_here = [&](PortRef port) { return std::ranges::binary_search(role.nodes, port.node); };
    std::string text =
        fmt::format("// The program of host{} {}.\n//\n// Stages:", role.hosts.size() == 1 ? "" : "s",
                    ranges_of(role.hosts));
    for (const int node : role.nodes)
        text += item(describe_stage(program.flow.nodes[node], program.stages[node]));
    text += "\n// Channels:";
    for (const Link& link : program.flow.links)
        if (is_here(link.from) || is_here(link.to)) text += item(describe_channel(link, program.flow));
    return text;
}

}  // namespace udop
