#include "prober/link_timing.hpp"

#include <fmt/format.h>

#include <sstream>

#include "embedder/embedder.hpp"
#include "toolchain/build.hpp"
#include "toolchain/output_folder.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {

/// Two hosts of the most common kind if it has two, with one core each.
Cluster pair_of(const Cluster& cluster) {
    constexpr double job_seconds = 120;
    Cluster pair{.groups = cluster.groups, .access = cluster.access};
    std::ranges::stable_sort(pair.groups, std::greater(),
                             [](const HostGroup& group) { return group.names.size(); });
    pair.groups.resize(pair.groups.front().names.size() > 1 ? 1 : 2);
    int number = 0;
    for (HostGroup& group : pair.groups) {
        group.names.resize(2 / pair.groups.size());
        group.cores = 1;
        group.gpus.clear();
        group.opencl.clear();
        if (cluster.access.launcher != Launcher::slurm) continue;
        for (std::string& name : group.names) name = fmt::format("slurm-{}", number++);
        group.memory =
            std::min(group.memory, std::optional(1L << 30));  // A job with open sizes asks for all.
    }
    pair.access.slurm.seconds = job_seconds;
    return pair;
}

void build_ping_pong(const Cluster& pair, const Toolchain& toolchain, const std::filesystem::path& folder) {
    Diagnostics diagnostics;
    const std::optional<Application> app =
        load_application(toolchain.prefix / "share/udop/link/graph.json", {}, diagnostics);
    if (!app) throw Error(render(diagnostics));
    Schedule schedule;
    for (std::size_t node = 0; node < app->origins.size(); node++) {
        const Kernel* kernel = app->origins[node].kernels.front();
        if (const std::optional<std::string> obstacle = why_unusable(*kernel, toolchain))
            throw Error(*obstacle);
        schedule.choices.push_back({.pattern = {kernel}});
        schedule.workers.push_back({{.host = app->flow.nodes[node].name == "pong" ? 1 : 0}});
    }
    publish(folder, build_application(*app, embed(*app, schedule, pair), toolchain));
}

}  // namespace

void measure_link(Cluster& cluster, const Toolchain& toolchain, const ProbeSetting& setting) {
    const Cluster pair = pair_of(cluster);
    setting.tell(
        fmt::format("timing the link between {} over {}",
                    cluster.access.launcher == Launcher::slurm
                        ? "two nodes"
                        : pair.groups.front().names.front() + " and " + pair.groups.back().names.back(),
                    cluster.access.transport == TransportKind::tcp ? "tcp" : "mpi"));
    build_ping_pong(pair, aimed_at(pair, toolchain), setting.folder / "link");
    std::vector<Errand> runs{{{setting.folder / "link/launch.sh"}}};
    run_errands(runs, setting);
    const Errand& run = runs.front();
    if (!run.outcome.succeeded()) throw Error(failure_text(run, setting));

    std::istringstream figures(run.output.substr(std::min(run.output.rfind("link:"), run.output.size())));
    Network& network = cluster.network;
    if (std::string mark; !(figures >> mark >> network.latency_seconds >> network.bytes_per_second) ||
                          network.bytes_per_second <= 0)
        throw Error("the run gave no times");
}

}  // namespace udop
