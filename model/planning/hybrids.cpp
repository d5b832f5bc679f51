#include "model/planning/hybrids.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/requirements.hpp"
#include "model/planning/hardware.hpp"
#include "model/planning/steps.hpp"

namespace udop {
namespace {

/// In each iteration the cores wait for the GPU, which then starts on an empty queue.
constexpr double meeting_seconds = 30e-6;

struct Teams {
    long gpus = 1;
    long cpu_workers = 1;  ///< For each GPU.

    [[nodiscard]] long workers() const { return gpus * (cpu_workers + 1); }
    auto operator<=>(const Teams&) const = default;
};

/// Each kernel's seconds for the whole node on its side of the teams.
struct Times {
    double gpu = 1;
    double cpu = 1;
};

bool fits(const Teams& teams, const Cluster& cluster) {
    long seats = 0;
    for (const HostGroup& group : cluster.groups)
        seats += std::ssize(group.names) * hybrid_seats(group, teams.cpu_workers);
    return teams.gpus <= seats;
}

/// Powers of two of the group's GPUs and all of them, each with powers of two of the cores beside it and all.
std::set<Teams> natural_teams(const HostGroup& group) {
    std::set<Teams> options;
    const long per_host = std::ssize(group.gpus);
    const long all = per_host * std::ssize(group.names);
    for (long doubled = 1; doubled < 2 * all; doubled *= 2) {
        const long gpus = std::min(doubled, all);
        const long spare = group.cores / std::min(gpus, per_host) - 1;
        for (long cores = 1; cores < 2 * spare; cores *= 2) options.insert({gpus, std::min(cores, spare)});
    }
    return options;
}

std::set<Teams> teams_for(const HostGroup& group, const Cluster& cluster, std::optional<long> workers) {
    if (!workers) return natural_teams(group);
    std::set<Teams> options;
    for (long team = 2; team <= group.cores && !group.gpus.empty(); team++)
        if (const Teams teams{*workers / team, team - 1}; *workers % team == 0 && fits(teams, cluster))
            options.insert(teams);
    return options;
}

/// Scaled from the kernel's narrowest pattern that is as wide, or else from its widest.
std::optional<double> seconds_on(const std::vector<Cost>& costs, const Kernel* kernel, long workers,
                                 std::size_t group) {
    const auto distance = [&](const Cost* cost) {
        return std::pair(cost->pattern.workers < workers, std::abs(cost->pattern.workers - workers));
    };
    const Cost* nearest = nullptr;
    for (const Cost& cost : costs)
        if (cost.pattern.kernel == kernel && !cost.pattern.hybrid &&
            (nearest == nullptr || distance(&cost) < distance(nearest)))
            nearest = &cost;
    if (nearest == nullptr) return std::nullopt;
    return nearest->seconds_on(group) * static_cast<double>(nearest->pattern.workers) /
           static_cast<double>(workers);
}

/// Cuts a node's first split dimension. Every CPU worker gets as many layers, since the slowest sets the pace.
class Cutter {
public:
    Cutter(const Dataflow& flow, const Node& node, KernelPair kernels, Teams teams)
        : flow_(flow), node_(node), kernels_(kernels), teams_(teams) {}

    [[nodiscard]] double seconds(Times times, long layers) const {
        const double on_cores = static_cast<double>(layers * teams_.cpu_workers * teams_.gpus) / extent();
        const double on_gpus =
            static_cast<double>(gpu_layers(widest_block(), layers) * teams_.gpus) / extent();
        return std::max(times.gpu * on_gpus, times.cpu * on_cores);
    }

    /// The layers of a CPU worker that finish soonest while each share meets its kernel's REQUIRE.
    [[nodiscard]] std::optional<long> best_layers(Times times) const {
        std::vector<long> options = layer_options(times);
        std::ranges::stable_sort(options, {}, [&](long layers) { return seconds(times, layers); });
        const auto best = std::ranges::find_if(options, [&](long layers) {
            return allows(*kernels_.cpu, layers) &&
                   allows(*kernels_.gpu, gpu_layers(widest_block(), layers)) &&
                   allows(*kernels_.gpu, gpu_layers(extent_ / teams_.gpus, layers));
        });
        return best == options.end() ? std::nullopt : std::optional(*best);
    }

    [[nodiscard]] Pattern pattern(long layers) const {
        Hybrid hybrid{kernels_.cpu, teams_.cpu_workers, {0}};
        for (long block = 1; block <= teams_.gpus; block++)
            for (long left = teams_.cpu_workers; left >= 0; left--)
                hybrid.cuts.push_back(share_begin(extent_, teams_.gpus, block) - left * layers);
        Point parts = whole_;
        parts[0] = teams_.workers();
        return {kernels_.gpu, teams_.workers(), parts, std::move(hybrid)};
    }

private:
    [[nodiscard]] double extent() const { return static_cast<double>(extent_); }
    [[nodiscard]] long widest_block() const { return (extent_ - 1) / teams_.gpus + 1; }
    [[nodiscard]] long gpu_layers(long block, long layers) const {
        return block - layers * teams_.cpu_workers;
    }

    /// Those near the ideal, and for a REQUIRE that rules them out, round numbers and a coarse scan.
    [[nodiscard]] std::vector<long> layer_options(Times times) const {
        constexpr long near = 64;
        const long most = (extent_ / teams_.gpus - 1) / teams_.cpu_workers;
        const double fraction = times.gpu + times.cpu > 0 ? times.gpu / (times.gpu + times.cpu) : 0;
        const auto ideal =
            static_cast<long>(fraction * extent() / static_cast<double>(teams_.gpus * teams_.cpu_workers));
        std::set<long> options{1};
        for (long step = 0; step <= near; step++)
            options.insert({ideal - step, ideal + step, most * step / near});
        for (long unit = 2; unit <= most; unit *= 2)
            options.insert({unit, ideal / unit * unit, (ideal / unit + 1) * unit});
        return {options.lower_bound(1), options.upper_bound(std::max(most, 0L))};
    }

    [[nodiscard]] bool allows(const Kernel& kernel, long layers) const {
        std::vector<long> extents = fixed_extents(node_);
        extents[node_.split.front()] = layers;
        return check_requirements(flow_, node_, kernel.requirements, whole_, extents) == Verdict::holds;
    }

    const Dataflow& flow_;
    const Node& node_;
    KernelPair kernels_;
    Teams teams_;
    long extent_ = node_.dimensions[node_.split.front()].extent.value_or(0);
    Point whole_ = Point::filled(static_cast<int>(node_.split.size()), 1);
};

std::optional<std::string> node_obstacle(const Node& node, const NodeOrigin& origin, KernelPair kernels) {
    if (node.split.empty()) return fmt::format("{} has no SPLIT", origin.component->udop.name);
    if (kernels.gpu->shape || kernels.cpu->shape) return "one of them has a SHAPE function";
    for (const Dimension& dimension : node.dimensions)
        if (!dimension.extent) return fmt::format("{} is fixed only at run time", dimension.name);
    if (origin.parallel.parts && (*origin.parallel.parts)[0] != origin.parallel.workers)
        return fmt::format("a hybrid is cut along {} alone, which 'parallel' goes against",
                           node.dimensions[node.split.front()].name);
    return std::nullopt;
}

/// Each kernel was timed in calls of its own length. A call that is cut short by the other's may cost as much.
Times at_common_steps(Times times, const Dataflow& flow, int node, KernelPair kernels) {
    const auto gpu = static_cast<double>(steps_of(flow, node, *kernels.gpu));
    const auto cpu = static_cast<double>(steps_of(flow, node, *kernels.cpu));
    return {times.gpu * gpu / std::min(gpu, cpu), times.cpu * cpu / std::min(gpu, cpu)};
}

}  // namespace

std::vector<std::string> kernel_names(const std::string& text) {
    const std::size_t plus = text.find('+');
    if (plus == std::string::npos) return {text};
    std::vector<std::string> names{text.substr(0, plus), text.substr(plus + 1)};
    for (std::string& name : names) std::erase(name, ' ');
    return names;
}

std::optional<KernelPair> KernelPair::of(const Kernel& a, const Kernel& b) {
    if ((a.target == Target::cpu) == (b.target == Target::cpu)) return std::nullopt;
    return a.target == Target::cpu ? KernelPair{&b, &a} : KernelPair{&a, &b};
}

std::optional<std::string> hybrid_obstacle(const Application& app, int node, KernelPair kernels,
                                           const Cluster& cluster) {
    const NodeOrigin& origin = app.origins[node];
    const std::optional<long>& workers = origin.parallel.workers;
    if (auto obstacle = node_obstacle(app.flow.nodes[node], origin, kernels)) return obstacle;
    if (!hybrids_of(app, node, kernels, {}, cluster, workers).empty()) return std::nullopt;
    if (!fits({}, cluster)) return "no host has a GPU and two cores";
    if (std::ranges::all_of(cluster.groups, [&](const HostGroup& group) {
            return teams_for(group, cluster, workers).empty();
        }))
        return fmt::format("{} worker{} cannot be divided into teams of one GPU and some cores beside it",
                           workers.value_or(1), workers == 1 ? "" : "s");
    return "no cut gives each worker a share that meets its kernel's REQUIRE";
}

std::vector<Cost> hybrids_of(const Application& app, int node, KernelPair kernels,
                             const std::vector<Cost>& costs, const Cluster& cluster,
                             std::optional<long> workers) {
    std::vector<Cost> hybrids;
    if (node_obstacle(app.flow.nodes[node], app.origins[node], kernels)) return hybrids;
    const long most_workers = worker_limit(total_cores(cluster));
    const auto times_on = [&](const Teams& teams, std::size_t group) {
        const HostGroup& hosts = cluster.groups[group];
        if (hybrid_seats(hosts, teams.cpu_workers) == 0) return Times{never, never};
        const auto gpu = seconds_on(costs, kernels.gpu, teams.gpus, group);
        const auto cpu = seconds_on(costs, kernels.cpu, teams.gpus * teams.cpu_workers, group);
        return gpu && cpu ? at_common_steps({*gpu, *cpu}, app.flow, node, kernels)
                          : Times{static_cast<double>(teams.cpu_workers), 1};
    };
    for (std::size_t group = 0; group < cluster.groups.size(); group++) {
        for (const Teams& teams : teams_for(cluster.groups[group], cluster, workers)) {
            // A plan cannot give every node of a large graph the whole cluster, and each worker needs a cut.
            if (!workers && teams.gpus > 1 && teams.workers() * std::ssize(app.origins) > most_workers)
                continue;
            const Cutter cutter(app.flow, app.flow.nodes[node], kernels, teams);
            const Times times = times_on(teams, group);
            const auto layers = times.gpu + times.cpu < never ? cutter.best_layers(times) : std::nullopt;
            if (!layers) continue;
            Cost cost{.pattern = cutter.pattern(*layers), .estimated = true, .exact_parts = true};
            for (std::size_t other = 0; other < cluster.groups.size(); other++)
                cost.group_seconds.push_back(cutter.seconds(times_on(teams, other), *layers) +
                                             meeting_seconds * app.origins[node].iterations);
            cost.seconds = std::ranges::min(cost.group_seconds);
            if (std::ranges::count(hybrids, cost.pattern, &Cost::pattern) == 0)
                hybrids.push_back(std::move(cost));
        }
    }
    return hybrids;
}

}  // namespace udop
