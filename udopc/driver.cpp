#include "udopc/driver.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "codegen/text.hpp"
#include "embedder/embedder.hpp"
#include "embedder/plan_json.hpp"
#include "model/costs.hpp"
#include "model/planning/fused_costs.hpp"
#include "profiler/cluster_costs.hpp"
#include "profiler/database_file.hpp"
#include "profiler/feedback.hpp"
#include "profiler/profiler.hpp"
#include "scheduler/fusing.hpp"
#include "toolchain/build.hpp"
#include "toolchain/interrupt.hpp"
#include "toolchain/output_folder.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

void say(std::string_view text) { fmt::print(stderr, "{}", text); }

/// The compilation is about to remove the report of the folder's last run.
void learn_from_last_run(const CompileOptions& options, const Toolchain& toolchain) {
    const Lesson lesson = read_lesson(options.output);
    if (lesson.rows.empty()) return;
    ProfileDatabase database = DatabaseFile(options.database, toolchain.cache_folder).open(tell);
    if (database.is_writable()) learn(lesson, database);
}

void advise_profiling(const std::vector<std::string>& kinds, const InputOptions& input) {
    if (kinds.empty()) return;
    tell(fmt::format(
        "the times on '{}' are estimates from this machine; `udopc profile {} --hw {}{}` measures them",
        fmt::join(kinds, "', '"), shell_word(input.graph.native()), shell_word(input.cluster.native()),
        input.assignments.empty() ? "" : " --set …"));
}

UnsavedFiles read_unsaved(const fs::path& path) {
    if (path.empty()) return {};
    const SourcePtr file = read_source(path);
    try {
        const Json texts = Json::parse(file->text);
        UnsavedFiles unsaved;
        for (const Json::Member& text : texts.object())
            unsaved[file_identity(text.key)] = text.value.string();
        return unsaved;
    } catch (const TextError& error) {
        const Place place{file, {error.offset()}};
        throw DiagnosticError({.place = place,
                               .message = error.what(),
                               .hint = "--unsaved takes an object from graphs' paths to their texts"});
    }
}

bool has_opencl_kernels(const Application& app) {
    return std::ranges::any_of(app.origins, [](const NodeOrigin& origin) {
        return std::ranges::count(origin.component->kernels, Target::opencl, &Kernel::target) > 0;
    });
}

[[noreturn]] void become(const fs::path& program) {
    execl(program.c_str(), program.c_str(), nullptr);
    throw Error(fmt::format("cannot run {}: {}", program.string(), std::generic_category().message(errno)));
}

}  // namespace

Toolchain start_building() {
    announce_interrupts(
        "udopc: interrupted; what was compiled and measured so far is kept for the next time\n");
    Toolchain toolchain = find_toolchain();
    toolchain.on_warnings = say;
    return toolchain;
}

void tell(std::string_view line) { say(fmt::format("udopc: {}\n", line)); }

bool report(const Diagnostics& diagnostics) {
    say(render(diagnostics));
    return !diagnostics.has_errors();
}

fs::path standard_components(const Toolchain& toolchain) {
    const fs::path folder = toolchain.prefix / "share/udop/components";
    return fs::is_directory(folder) ? folder : fs::path();
}

std::optional<Input> load_input(const InputOptions& options, Toolchain& toolchain, bool will_build,
                                Diagnostics& diagnostics) {
    const LoadOptions loading{standard_components(toolchain), options.assignments,
                              read_unsaved(options.unsaved)};
    std::optional<Application> app = load_application(options.graph, loading, diagnostics);
    if (app && has_opencl_kernels(*app)) look_for_opencl(toolchain);
    std::optional<Cluster> cluster =
        options.cluster.empty() ? as_cluster(toolchain.machine) : load_cluster(options.cluster, diagnostics);
    if (!app || !cluster) return std::nullopt;

    const Toolchain aimed = aimed_at(*cluster, toolchain);
    KernelObstacle obstacle;
    if (will_build) obstacle = [&](const Kernel& kernel) { return why_unusable(kernel, aimed); };
    std::optional<Candidates> candidates = candidate_kernels(*app, *cluster, obstacle, diagnostics);
    if (!candidates) return std::nullopt;
    return Input{std::move(*app), std::move(*cluster), std::move(*candidates)};
}

int check(const InputOptions& options) {
    Diagnostics diagnostics;
    Toolchain toolchain = find_toolchain();
    load_input(options, toolchain, true, diagnostics);
    return report(diagnostics) ? EXIT_SUCCESS : EXIT_FAILURE;
}

Plan plan_from(const Costs& costs, const Input& input, const CompileOptions& options) {
    const SchedulerKind kind = options.greedy ? SchedulerKind::greedy : SchedulerKind::automatic;
    const auto plan_with = [&](const Costs& some) {
        return embed(input.app, schedule_with_fusions(input.app, some, input.cluster, kind), input.cluster);
    };
    try {
        return plan_with(costs);
    } catch (const DiagnosticError&) {
        // Tiling through time takes more memory, and must not keep a graph from running.
        if (!has_offers(costs)) throw;
        return plan_with(without_offers(costs));
    }
}

std::optional<Planned> make_plan(const CompileOptions& options, Toolchain& toolchain) {
    Diagnostics findings;
    const bool will_build = !options.plan_only || options.costs.empty();
    std::optional<Input> input = load_input(options.input, toolchain, will_build, findings);
    if (!report(findings)) return std::nullopt;
    auto& [app, cluster, candidates] = input.value();
    toolchain = aimed_at(cluster, toolchain);
    if (!options.output.empty()) {
        check_output_folder(options.output);
        learn_from_last_run(options, toolchain);
    }

    std::optional<Profiler> profiler;
    std::optional<Costs> costs;
    if (options.costs.empty()) {
        // The kernel to debug may well crash a trial.
        profiler.emplace(app, candidates, cluster, toolchain,
                         ProfileOptions{options.database, options.output, tell, !options.debug});
        costs = profiler->costs();
        advise_profiling(profiler->unmeasured_kinds(), options.input);
    } else {
        Diagnostics cost_findings;
        costs = load_costs(options.costs, app, candidates, cluster, cost_findings);
        if (!report(cost_findings)) return std::nullopt;
    }
    confine_to_able_hosts(costs.value(), cluster, toolchain.machine);
    Plan plan = plan_from(*costs, *input, options);
    Diagnostics plan_findings;
    warn_of_tight_memory(app, plan, cluster, plan_findings);
    report(plan_findings);
    std::string sheet = profiler && !options.debug && !options.plan_only ? profiler->sheet(plan).dump() : "";
    return Planned{std::move(*input), std::move(*costs), std::move(plan), std::move(sheet)};
}

int compile(const CompileOptions& options) {
    Toolchain toolchain = start_building();
    const std::optional<Planned> planned = make_plan(options, toolchain);
    if (!planned) return EXIT_FAILURE;
    const Application& app = planned->input.app;

    toolchain.debug = options.debug;  // Only now, so that the optimised kernels' stored times make the plan.
    std::vector<ProjectFile> files;
    if (!options.plan_only) files = build_application(app, planned->plan, toolchain);
    files.push_back({"plan.json", plan_json(app, planned->plan).dump()});
    if (!planned->sheet.empty()) files.push_back({sheet_file, planned->sheet});
    publish(options.output, std::move(files));

    if (options.run) become(fs::absolute(options.output) / "launch.sh");
    return EXIT_SUCCESS;
}

}  // namespace udop
