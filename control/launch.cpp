#include "control/launch.hpp"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>
#include <set>

#include "base/files.hpp"
#include "control/allocation.hpp"
#include "control/probes.hpp"
#include "control/report.hpp"
#include "control/run.hpp"
#include "control/submission.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

/// Where the hosts leave files for us. Other machines share only the output folder with us.
fs::path scratch_folder(const Deployment& deployment) {
    const bool must_be_shared = !deployment.is_local() && !deployment.copies_files();
    return must_be_shared || access(deployment.folder.c_str(), W_OK) == 0 ? deployment.folder
                                                                          : temporary_folder();
}

fs::path trace_file(const Deployment& deployment, const Options& options) {
    if (!options.trace) return {};
    return options.trace->empty() ? deployment.folder / "trace.json" : fs::path(*options.trace);
}

/// Finds what it can before any time is spent in a queue or a run.
void check(const Deployment& deployment, const Options& options) {
    const bool is_slurm = deployment.launch.access.launcher == Launcher::slurm;
    if (options.gdb && !deployment.is_direct())
        throw Error(
            "--gdb needs a plan for this machine alone; for others, set UDOP_WRAPPER='xterm -e gdb --args'");
    if (!options.waits_for_job && !is_slurm)
        throw UsageError(R"(--no-wait needs a cluster with "launcher": "slurm")");
    if (!options.waits_for_job && deployment.copies_files())
        throw Error(
            "--no-wait needs shared files: without them launch.sh must stay, to carry files to and fro");
    silence_limit();
    check_probes(deployment.program, options.probes);
    for (const fs::path& path : {trace_file(deployment, options), fs::path(options.timings)})
        if (!path.empty()) const DraftFile trial(path);
    for (const std::string& name :
         std::set(deployment.launch.programs.begin(), deployment.launch.programs.end()))
        if (const fs::path path = deployment.folder / name; access(path.c_str(), X_OK) != 0)
            throw Error("cannot run " + path.string() + ": run make in its output folder");
}

/// What makes a run's times other than its plan's, so that the profiler must not learn them.
Json::Array launched_with(const Options& options) {
    Json::Array causes;
    if (!options.assignments.empty()) causes.emplace_back("--set");
    if (!options.probes.empty()) causes.emplace_back("--probe");
    if (options.trace) causes.emplace_back("--trace");
    if (options.gdb) causes.emplace_back("--gdb");
    if (!variable("UDOP_WRAPPER").value_or("").empty()) causes.emplace_back("UDOP_WRAPPER");
    return causes;
}

/// A compilation leaves this file alone unless the plan changes.
fs::file_time_type plan_date(const Deployment& deployment) {
    std::error_code missing;
    return fs::last_write_time(deployment.folder / "profile.json", missing);
}

void report(const Deployment& deployment, const Outcome& outcome, double seconds, const Json::Array& causes) {
    const Timings timings = timings_from_json(Json::parse(outcome.timings));
    std::cerr << report_table(timings, seconds);
    Json json = report_json(timings, seconds);
    if (!causes.empty()) json.set("launched_with", causes);
    try {
        write_file(deployment.folder / "report.json", json.dump());
    } catch (const Error& error) {
        std::cerr << "launch.sh: warning: " << error.what() << '\n';
    }
}

int run_here(Deployment& deployment, const Options& options) {
    const double started = now();
    const fs::file_time_type planned = plan_date(deployment);
    Poller poller;
    Janitor janitor;
    RunFiles files{.trace = trace_file(deployment, options)};
    if (!options.probes.empty())
        files.probe_folder = janitor.make_folder(scratch_folder(deployment), ".probes-");
    if (options.gdb) files.gdb_timings = janitor.make_folder(temporary_folder(), "udop-") / "timings";
    if (!options.progress_file.empty()) janitor.remove_file_later(options.progress_file);

    Console console;
    Outcome outcome = Run(deployment, options, files, poller, janitor, console).see_through();
    const double seconds = now() - started;
    console.flush(poller);
    if (outcome.status != EXIT_SUCCESS) return outcome.status;
    if (!console.is_idle()) throw Error("a signal came before all of the output was written");
    if (console.output_error() == EPIPE) return signal_status + SIGPIPE;
    if (console.output_error() != 0)
        throw Error(std::string("cannot write to standard output: ") + std::strerror(console.output_error()));
    if (options.gdb) {
        if (!fs::exists(files.gdb_timings)) return EXIT_SUCCESS;
        outcome.timings = read_file(files.gdb_timings);
    }

    Json::Array causes = launched_with(options);
    if (plan_date(deployment) != planned) causes.emplace_back("an earlier plan");
    report(deployment, outcome, seconds, causes);
    if (!options.timings.empty()) write_file(options.timings, outcome.timings);
    write_probes(deployment.program, options.probes, files.probe_folder);
    return EXIT_SUCCESS;
}

}  // namespace

int launch(Deployment deployment, const Options& options, const Words& arguments) {
    if (!options.assignments.empty())
        apply_assignments(deployment.program.flow.settings, options.assignments, fs::current_path());
    check(deployment, options);
    unlink((deployment.folder / "report.json").c_str());
    // A job's first node could not see this folder without shared files, so then srun makes the allocation.
    const bool needs_job = deployment.launch.access.launcher == Launcher::slurm && !enclosing_job();
    if (!options.waits_for_job || (needs_job && !deployment.copies_files()))
        return submit(deployment, options, arguments);
    return run_here(deployment, options);
}

}  // namespace udop::control
