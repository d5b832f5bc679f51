#include "control/launch.hpp"

#include <sys/personality.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <system_error>

#include "base/files.hpp"
#include "control/commands.hpp"
#include "control/probes.hpp"
#include "control/report.hpp"
#include "control/supervisor.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

constexpr int signal_status = 128;

/// Where the hosts leave files for us. Other machines share only the output folder with us.
fs::path scratch_folder(const Deployment& deployment) {
    const bool beside_programs =
        access(deployment.folder.c_str(), W_OK) == 0 || !is_local(deployment.program);
    return beside_programs ? deployment.folder : fs::temp_directory_path();
}

/// The file that host 0 writes its timings to.
class TimingsFile {
public:
    explicit TimingsFile(const fs::path& folder) : path_(folder / ".timings-XXXXXX") {
        const int file = mkstemp(path_.data());
        if (file < 0)
            throw Error("cannot write to " + folder.string() + ": " + std::generic_category().message(errno));
        close(file);
    }
    ~TimingsFile() { unlink(path_.c_str()); }
    TimingsFile(const TimingsFile&) = delete;
    TimingsFile& operator=(const TimingsFile&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

void set_unless_set(const char* name, const char* value) { setenv(name, value, 0); }

std::string describe(const Ending& ending) {
    if (ending.signal == 0) return "exited with status " + std::to_string(ending.status);
    return "was killed by signal " + std::to_string(ending.signal) + " (" + strsignal(ending.signal) + ")";
}

int run_under_mpi(const Deployment& deployment, const Options& options) {
    if (geteuid() == 0) {
        set_unless_set("OMPI_ALLOW_RUN_AS_ROOT", "1");
        set_unless_set("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }
    // mpirun would drain our input, and hand it to host 0 whichever host wants it.
    if (std::freopen("/dev/null", "r", stdin) == nullptr) throw Error("cannot open /dev/null");
    const Ending ending = supervise(mpirun_command(deployment, options), Child::launcher);
    if (ending.stop_signal != 0) return signal_status + ending.stop_signal;
    if (ending.status == 0 && ending.signal == 0) return EXIT_SUCCESS;
    throw Error("the run failed: mpirun " + describe(ending));
}

void report(const Deployment& deployment, const Timings& timings, double seconds) {
    std::cerr << report_table(timings, seconds);
    try {
        write_file(deployment.folder / "report.json", report_json(timings, seconds).dump());
    } catch (const Error& error) {
        std::cerr << "launch.sh: warning: " << error.what() << '\n';
    }
}

}  // namespace

int run_host(const Deployment& deployment, int host, const Options& options) {
    if (access(deployment.executables.at(host).c_str(), X_OK) != 0)
        throw Error("cannot run " + deployment.executables[host].string() +
                    ": run make in its output folder");
    set_unless_set("GFORTRAN_UNBUFFERED_PRECONNECTED", "y");
    if (deployment.debug) {
        // An abort lets the runtime name the node. MPI leaks, and CUDA maps memory in the shadow gap.
        set_unless_set("ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0:protect_shadow_gap=0");
        set_unless_set("UBSAN_OPTIONS", "abort_on_error=1:print_stacktrace=1");
        personality(ADDR_NO_RANDOMIZE);  // Recent Linux may otherwise load a library into the shadow memory.
    }
    const Ending ending =
        supervise(host_command(deployment, host, options), options.gdb ? Child::debugger : Child::program);
    if (ending.stop_signal != 0) return signal_status + ending.stop_signal;
    if (ending.signal == SIGPIPE) return signal_status + SIGPIPE;  // As after `launch.sh | head`.
    // With status 1 the program has said what is wrong.
    if (ending.signal == 0 && ending.status <= EXIT_FAILURE) return ending.status;
    throw Error(describe_host(deployment.program, host) + " " + describe(ending));
}

int launch(const Deployment& deployment, Options options) {
    const Program& program = deployment.program;
    const bool direct = program.hosts.size() == 1 && is_local(program);
    if (options.gdb && !direct)
        throw Error(
            "--gdb needs a plan for this machine alone; for others, set UDOP_WRAPPER='xterm -e gdb --args'");
    options.working_folder = fs::current_path();
    std::vector<Setting> settings = program.flow.settings;
    if (!options.assignments.empty())
        apply_assignments(settings, options.assignments, options.working_folder);
    if (const char* wrapper = std::getenv("UDOP_WRAPPER")) options.wrapper = wrapper;
    const Probes probes(program, options.probes, scratch_folder(deployment));
    for (const ProbeRequest& probe : options.probes) options.taps.push_back(probe.output);
    options.tap_folder = probes.folder();

    unlink((deployment.folder / "report.json").c_str());
    const TimingsFile timings_file(scratch_folder(deployment));
    options.timings = timings_file.path();
    const auto started = std::chrono::steady_clock::now();
    const int status = direct ? run_host(deployment, 0, options) : run_under_mpi(deployment, options);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
    if (status != EXIT_SUCCESS) return status;

    const std::string timings = read_file(timings_file.path());
    if (timings.empty() && !options.gdb)
        throw Error(describe_host(program, 0) + " ended before the run was complete");
    if (timings.empty()) return EXIT_SUCCESS;
    report(deployment, timings_from_json(Json::parse(timings)), elapsed.count());
    probes.write_files();
    return EXIT_SUCCESS;
}

}  // namespace udop::control
