#include "udopc/driver.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "embedder/embedder.hpp"
#include "embedder/plan_json.hpp"
#include "model/costs.hpp"
#include "profiler/profiler.hpp"
#include "scheduler/auto.hpp"
#include "scheduler/greedy.hpp"
#include "toolchain/build.hpp"
#include "toolchain/output_folder.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

void say(std::string_view text) { fmt::print(stderr, "{}", text); }

std::optional<Costs> find_costs(const Input& input, const Toolchain& toolchain, const CompileOptions& options,
                                Diagnostics& diagnostics) {
    if (!options.costs.empty())
        return load_costs(options.costs, input.app, input.candidates, input.cluster, diagnostics);
    const auto progress = [](std::string_view line) { say(fmt::format("udopc: {}\n", line)); };
    // The kernel to debug may well crash a trial.
    return profile(input.app, input.candidates, input.cluster, toolchain,
                   {.database = options.database, .progress = progress, .runs_kernels = !options.debug});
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

[[noreturn]] void become(const fs::path& program) {
    execl(program.c_str(), program.c_str(), nullptr);
    throw Error(fmt::format("cannot run {}: {}", program.string(), std::generic_category().message(errno)));
}

}  // namespace

bool report(const Diagnostics& diagnostics) {
    say(render(diagnostics));
    return !diagnostics.has_errors();
}

fs::path standard_components(const Toolchain& toolchain) {
    const fs::path folder = toolchain.prefix / "share/udop/components";
    return fs::is_directory(folder) ? folder : fs::path();
}

std::optional<Input> load_input(const InputOptions& options, const Toolchain& toolchain, bool will_build,
                                Diagnostics& diagnostics) {
    const LoadOptions loading{standard_components(toolchain), options.assignments,
                              read_unsaved(options.unsaved)};
    std::optional<Application> app = load_application(options.graph, loading, diagnostics);
    std::optional<Cluster> cluster =
        options.cluster.empty() ? as_cluster(toolchain.machine) : load_cluster(options.cluster, diagnostics);
    if (!app || !cluster) return std::nullopt;

    KernelObstacle obstacle;
    if (will_build) obstacle = [&](const Kernel& kernel) { return why_unusable(kernel, toolchain); };
    std::optional<Candidates> candidates = candidate_kernels(*app, *cluster, obstacle, diagnostics);
    if (!candidates) return std::nullopt;
    return Input{std::move(*app), std::move(*cluster), std::move(*candidates)};
}

int check(const InputOptions& options) {
    Diagnostics diagnostics;
    load_input(options, find_toolchain(), true, diagnostics);
    return report(diagnostics) ? EXIT_SUCCESS : EXIT_FAILURE;
}

std::optional<Planned> make_plan(const CompileOptions& options, Toolchain& toolchain) {
    Diagnostics findings;
    const bool will_build = !options.plan_only || options.costs.empty();
    std::optional<Input> input = load_input(options.input, toolchain, will_build, findings);
    if (!report(findings)) return std::nullopt;
    const auto& [app, cluster, candidates] = input.value();
    if (!options.output.empty()) check_output_folder(options.output);
    for (const HostGroup& group : cluster.groups)
        toolchain.target_gpus.insert(toolchain.target_gpus.end(), group.gpus.begin(), group.gpus.end());

    Diagnostics cost_findings;
    std::optional<Costs> costs = find_costs(*input, toolchain, options, cost_findings);
    if (!report(cost_findings)) return std::nullopt;
    const Schedule schedule = (options.greedy ? schedule_greedy : schedule_auto)(app, costs.value(), cluster);
    Plan plan = embed(app, schedule, cluster);
    return Planned{std::move(*input), std::move(*costs), std::move(plan)};
}

int compile(const CompileOptions& options) {
    Toolchain toolchain = find_toolchain();
    toolchain.on_warnings = say;
    const std::optional<Planned> planned = make_plan(options, toolchain);
    if (!planned) return EXIT_FAILURE;
    const Application& app = planned->input.app;

    toolchain.debug = options.debug;  // Only now, so that the optimised kernels' stored times make the plan.
    std::vector<ProjectFile> files;
    if (!options.plan_only) files = build_application(app, planned->plan, toolchain);
    files.push_back({"plan.json", plan_json(app, planned->plan).dump()});
    publish(options.output, std::move(files));

    if (options.run) become(options.output / "launch.sh");
    return EXIT_SUCCESS;
}

}  // namespace udop
