#include <fmt/format.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/error.hpp"
#include "cltrace/command/recording.hpp"
#include "cltrace/command/reporting.hpp"

namespace udop::cltrace {
namespace {

constexpr const char* examples = R"(Examples:
  udop-cltrace -o trace -- ./simulate 100
  udop-cltrace -o trace --from trace/trace.bin --true-only --device-times 16,21)";

constexpr const char* never_started = R"(
udop-cltrace: WARNING: THE LAYER NEVER STARTED, SO NOTHING WAS RECORDED.
  Either the program made no OpenCL call, or its OpenCL loader takes no layers. That needs ocl-icd 2.3 or later
  (ocl-icd-libopencl1), and a program that is not linked statically or straight to a driver.
)";

void declare(CLI::App& command, Options& options) {
    command.footer(examples)->set_version_flag("--version", "udop-cltrace " UDOP_VERSION);
    command.add_option("-o,--output", options.folder, "The folder for the trace and the report")
        ->type_name("DIR")
        ->capture_default_str();
    CLI::Option* program = command.add_option("program", options.program, "The program and its arguments");
    command.add_option("--from", options.trace, "Analyse this trace, and run nothing")
        ->type_name("FILE")
        ->excludes(program);
    command.add_flag("--any-device", options.any_device,
                     "Serve a request for a kind of device that there is not with any");
    command.add_flag("--no-lines", options.without_lines,
                     "Do not record where calls come from, which is faster");
    command.add_flag("--true-only", options.pictures.true_only,
                     "Leave false dependencies out of the data graph");
    command
        .add_option("--kernel", options.pictures.kernel,
                    "Draw only this kernel and its neighbours in the data graph")
        ->type_name("NAME");
    command.add_flag("--by-queue", options.pictures.by_queue, "Group the event graph by queue");
    command.add_option("--fold", options.fold, "Fold repeated commands; by default, in a long trace")
        ->check(CLI::IsMember({"auto", "always", "never"}).description(""))
        ->type_name("auto|always|never");
    command
        .add_option("--device-times", options.slowness,
                    "For the split: each device's time for the same work, the traced one's first")
        ->type_name("T1,T2,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::PositiveNumber.description(""));
    command.add_flag("-q,--quiet", options.is_quiet, "Print no summary");
    command.positionals_at_end();
}

void report_run(const Options& options) try {
    const std::vector<std::filesystem::path> traces = collect_traces(options.folder);
    if (traces.empty()) return fmt::print(stderr, "{}", never_started);
    if (traces.size() > 1)
        fmt::print(
            stderr,
            "udop-cltrace: warning: {} processes used OpenCL. This is about {}; --from takes another\n",
            traces.size(), traces.front().string());
    const std::string summary = report(traces.front(), options);
    if (!options.is_quiet) fmt::print(stderr, "{}", summary);
} catch (const std::exception& error) {
    fmt::print(stderr, "udop-cltrace: error: {}\n", error.what());
}

int run_command(const Options& options) {
    if (options.program.empty() && options.trace.empty())
        throw Error("name a program after --, or a trace with --from; see --help");
    if (std::error_code error; !create_directories(options.folder, error) && error)
        throw Error(fmt::format("cannot make {}: {}", options.folder.string(), error.message()));
    if (!options.trace.empty()) {
        const std::string summary = report(options.trace, options);
        if (!options.is_quiet) fmt::print("{}", summary);
        return 0;
    }
    remove_reports(options.folder);
    const Outcome outcome = record(options);
    report_run(options);
    if (outcome.signal != 0) {
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        std::signal(outcome.signal, SIG_DFL);
        std::raise(outcome.signal);
    }
    return outcome.status;
}

}  // namespace
}  // namespace udop::cltrace

int main(int argc, char** argv) try {
    udop::cltrace::Options options;
    CLI::App command(
        "Runs an OpenCL program, and shows its task parallelism, its needless waits and its hidden bugs.",
        "udop-cltrace");
    udop::cltrace::declare(command, options);
    try {
        command.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return command.exit(request);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "udop-cltrace: error: {}\nSee udop-cltrace --help.\n", error.what());
        return 2;
    }
    return udop::cltrace::run_command(options);
} catch (const std::exception& error) {
    fmt::print(stderr, "udop-cltrace: error: {}\n", error.what());
    return 1;
}
