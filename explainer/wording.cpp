#include "explainer/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace udop {
namespace {

/// "core 3", "cores 0-3, 6".
std::string ranges_text(std::string_view noun, const std::set<int>& numbers) {
    constexpr std::size_t most_ranges = 6;
    std::vector<std::string> ranges;
    for (auto next = numbers.begin(); next != numbers.end();) {
        const int first = *next;
        int last = first;
        for (++next; next != numbers.end() && *next == last + 1; ++next) last++;
        ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
    }
    if (ranges.size() > most_ranges) {
        ranges.resize(most_ranges);
        ranges.back() = fmt::format("... ({} in all)", numbers.size());
    }
    return fmt::format("{}{} {}", noun, numbers.size() == 1 ? "" : "s", fmt::join(ranges, ", "));
}

std::string split_text(const Node& node, const Point& parts) {
    if (node.split.empty()) return fmt::format("split {}", fmt::join(parts, " x "));
    std::vector<std::string> cuts;
    for (int axis = 0; axis < parts.rank(); axis++)
        if (parts[axis] > 1)
            cuts.push_back(fmt::format("{} in {}", node.dimensions[node.split[axis]].name, parts[axis]));
    return "cutting " + list_text(cuts);
}

std::string hybrid_text(const Pattern& pattern, const Hybrid& hybrid) {
    long gpu_points = 0;
    for (long worker = 0; worker < pattern.workers; worker++)
        if (pattern.has_gpu(worker)) gpu_points += hybrid.cuts[worker + 1] - hybrid.cuts[worker];
    return fmt::format("{} on {} with {:.0f}% of the work, and {} on {}", pattern.kernel->name,
                       count_text(gpus_of(pattern), "GPU"),
                       100.0 * static_cast<double>(gpu_points) / static_cast<double>(hybrid.cuts.back()),
                       hybrid.cpu_kernel->name, count_text(pattern.workers - gpus_of(pattern), "core"));
}

}  // namespace

std::string seconds_text(double seconds) {
    struct Unit {
        double from;
        double size;
        const char* name;
    };
    // Each starts where three digits of the one below would round up to four.
    constexpr std::array units{Unit{259200, 86400, "days"}, Unit{7200, 3600, "h"},
                               Unit{600, 60, "min"},        Unit{0.9995, 1, "s"},
                               Unit{0.9995e-3, 1e-3, "ms"}, Unit{0.9995e-6, 1e-6, "us"}};
    for (const Unit& unit : units)
        if (seconds >= unit.from) return fmt::format("{:.3g} {}", seconds / unit.size, unit.name);
    return seconds > 0 ? fmt::format("{:.3g} ns", seconds * 1e9) : "0 s";
}

std::string count_text(long count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string list_text(std::vector<std::string> entries, std::string_view last_word) {
    const std::size_t count = entries.size();
    return list_text(std::move(entries), count, last_word);
}

std::string list_text(std::vector<std::string> entries, std::size_t count, std::string_view last_word) {
    if (count < 2) return fmt::to_string(fmt::join(entries, ""));
    if (count > most_listed) {
        entries.resize(most_listed);
        entries.back() = fmt::format("{} more", count - most_listed + 1);
    }
    return fmt::format("{} {} {}", fmt::join(entries.begin(), entries.end() - 1, ", "), last_word,
                       entries.back());
}

std::string host_text(const Hardware& hardware, int host) {
    const HostGroup& group = *hardware.hosts[host].group;
    const std::string& name = group.names[hardware.hosts[host].index_in_group];
    const std::string& label =
        name == "localhost" || name == fmt::format("slurm-{}", host) ? group.kind : name;
    return label.empty() ? fmt::format("host {}", host) : fmt::format("host {} ({})", host, label);
}

std::string link_text(const Dataflow& flow, int link) {
    const Link& ends = flow.links[link];
    const Node& from = flow.nodes[ends.from.node];
    const Node& to = flow.nodes[ends.to.node];
    return fmt::format("{}.{} -> {}.{}", from.name, from.outputs[ends.from.port].name, to.name,
                       to.inputs[ends.to.port].name);
}

std::string kernel_text(const Application& app, int node, const Pattern& pattern) {
    if (pattern.kernel == nullptr) return app.origins[node].component->udop.name;
    return pattern.hybrid ? pattern.kernel->name + '+' + pattern.hybrid->cpu_kernel->name
                          : pattern.kernel->name;
}

const char* seat_name(const Kernel* kernel) {
    if (kernel == nullptr || kernel->target == Target::cpu) return "core";
    return kernel->target == Target::cuda ? "GPU" : "OpenCL device";
}

std::string pattern_text(const Application& app, int node, const Pattern& pattern) {
    if (pattern.hybrid) return hybrid_text(pattern, *pattern.hybrid);
    std::string text = fmt::format("{} on {}", pattern.kernel == nullptr ? "built in," : pattern.kernel->name,
                                   count_text(pattern.workers, seat_name(pattern.kernel)));
    if (pattern.workers == 1) return text;
    return text + ", " +
           (pattern.is_split() ? split_text(app.flow.nodes[node], pattern.parts) : "taking tokens in turn");
}

std::string place_text(const Hardware& hardware, const Plan& plan, int node) {
    constexpr std::size_t most_places = 3;
    struct Devices {
        std::set<int> cores;
        std::set<int> gpus;
    };
    std::map<int, Devices> devices_of;
    for (const Worker& worker : plan.program.stages[node].workers) {
        Devices& devices = devices_of[plan.cluster_hosts[worker.host]];
        devices.cores.insert(worker.core);
        if (worker.gpu != none) devices.gpus.insert(worker.gpu);
    }
    std::map<std::string, std::set<int>> hosts_with;
    std::set<int> all_hosts;
    for (const auto& [host, devices] : devices_of) {
        hosts_with[(devices.gpus.empty()
                        ? ""
                        : ranges_text(seat_name(plan.choices[node].pattern.kernel), devices.gpus) + " and ") +
                   ranges_text("core", devices.cores)]
            .insert(host);
        all_hosts.insert(host);
    }
    if (hosts_with.size() > most_places) return ranges_text("host", all_hosts);
    std::map<int, std::string> places;
    for (const auto& [devices, hosts] : hosts_with)
        places[*hosts.begin()] =
            devices + " of " +
            (hosts.size() == 1 ? host_text(hardware, *hosts.begin()) : ranges_text("host", hosts));
    std::string text;
    for (const auto& [first_host, place] : places) text += (text.empty() ? "" : "; ") + place;
    return text;
}

std::string_view source_text(const Cost& cost) {
    return cost.estimated ? "estimated" : cost.listed ? "given" : "measured";
}

}  // namespace udop
