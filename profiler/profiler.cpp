#include "profiler/profiler.hpp"

#include <fmt/format.h>

#include <set>

#include "model/planning/patterns.hpp"
#include "profiler/cluster_costs.hpp"
#include "profiler/database_file.hpp"
#include "profiler/feedback.hpp"
#include "profiler/tiling_offers.hpp"
#include "profiler/tiling_survey.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// Hosts that share files must see the output folder, and so see the one that it is in.
fs::path folder_around(const fs::path& output) {
    fs::path folder = fs::absolute(output).lexically_normal().parent_path();
    while (!fs::is_directory(folder)) folder = folder.parent_path();
    return folder;
}

}  // namespace

Profiler::Profiler(Application& app, const Candidates& candidates, const Cluster& cluster,
                   const Toolchain& toolchain, ProfileOptions options)
    : app_(app),
      candidates_(candidates),
      cluster_(cluster),
      toolchain_(toolchain),
      options_(std::move(options)),
      database_(DatabaseFile(options_.database, toolchain.cache_folder).open(options_.progress)),
      kinds_(kinds_of(cluster, toolchain)),
      keys_(app, candidates, toolchain),
      lengths_(open_lengths(app, keys_.graph())) {}

Patterns Profiler::prepare() {
    apply_lengths(lengths_, database_, app_);
    Patterns patterns = list_patterns(app_, candidates_, cluster_);
    Costs untimed(patterns.size());
    for (std::size_t node = 0; node < patterns.size(); node++)
        for (const Pattern& pattern : patterns[node]) untimed[node].push_back({pattern});
    fusables_ = find_fusables(app_, untimed);
    return patterns;
}

KindSurvey Profiler::survey_of(std::size_t kind, const Patterns& patterns) {
    KindSurvey survey(app_, keys_, kinds_.all[kind], patterns, toolchain_.machine);
    survey.recall(database_);
    return survey;
}

bool Profiler::complete(KindSurvey& survey, const HostGroup* group, bool again) {
    const auto iterations = [&] { return affordable_iterations(app_, lengths_, survey.probes(), database_); };
    const auto tilings = [&] { return TilingSurvey(app_, keys_, survey, fusables_); };
    if (survey.is_complete() && tilings().is_complete(database_) && (group != nullptr || !iterations()))
        return false;

    const std::vector<KernelUse> uses = kernel_uses(survey.probes());
    const std::unique_ptr<Venue> venue =
        group == nullptr ? local_venue(app_, uses, runnable_here(toolchain_))
                         : remote_venue(app_, uses, toolchain_, cluster_, *group,
                                        folder_around(options_.output), options_.progress);
    survey.measure(*venue, database_, options_.progress);
    tilings().measure(*venue, database_, options_.progress, again);
    if (const std::optional<long> limit = iterations()) {
        options_.progress("profiling how many iterations the loops make");
        database_.store(run_loops(app_, lengths_, survey.probes(), *limit, *venue));
    }
    return true;
}

Costs Profiler::costs() {
    const Patterns patterns = prepare();
    std::vector<std::optional<KindSurvey>> surveys(kinds_.all.size());
    bool needs_this_machine = std::ranges::count(kinds_.of_group, 0) > 0;
    for (std::size_t kind = 1; kind < surveys.size(); kind++) {
        KindSurvey& survey = surveys[kind].emplace(survey_of(kind, patterns));
        if (survey.kind().is_here && options_.runs_kernels) complete(survey, nullptr);
        if (survey.kind().is_here || survey.is_complete()) continue;
        needs_this_machine = true;
        unmeasured_.push_back(survey.kind().name);
    }
    KindSurvey& here = surveys.front().emplace(survey_of(0, patterns));
    if (needs_this_machine && options_.runs_kernels) complete(here, nullptr);

    apply_lengths(lengths_, database_, app_);
    std::vector<Probes> probes;
    std::vector<const KindSurvey*> of_kind;
    for (const std::optional<KindSurvey>& survey : surveys)
        probes.push_back(of_kind.emplace_back(&survey.value())->probes());
    Costs costs = cluster_costs(app_, patterns, cluster_, kinds_, probes, keys_, database_.from_runs());
    for (const Fusable& range : fusables_)
        offer_tilings(app_, range, cluster_, kinds_, of_kind, database_, costs);
    return costs;
}

void Profiler::measure(const std::vector<std::size_t>& groups, bool again) {
    const Patterns patterns = prepare();
    std::set<std::size_t> done;
    for (const std::size_t group : groups) {
        const std::size_t kind = kinds_.of_group[group];
        if (!done.insert(kind).second) continue;
        const HostKind& hosts = kinds_.all[kind];
        KindSurvey survey =
            again ? KindSurvey(app_, keys_, hosts, patterns, toolchain_.machine) : survey_of(kind, patterns);
        if (again) survey.supersede(patterns);
        const bool measured = complete(survey, hosts.is_here ? nullptr : &cluster_.groups[group], again);
        options_.progress(
            fmt::format("{}: {}", hosts.name, measured ? "measured" : "nothing was left to measure"));
    }
}

Json Profiler::sheet(const Plan& plan) const {
    return run_sheet(app_, cluster_, plan, kinds_, keys_, lengths_);
}

}  // namespace udop
