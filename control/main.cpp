// The control program. launch.sh starts it as bin/control of an output folder, and it starts itself on each host.

#include <fcntl.h>

#include <iostream>

#include "control/agent.hpp"
#include "control/launch.hpp"
#include "control/submission.hpp"

namespace udop::control {
namespace {

int fail(int status, const std::string& message) {
    std::cerr << "launch.sh: error: " + message + "\n";
    return status;
}

int run_command(const Words& arguments, bool is_agent) try {
    if (is_agent) return serve_from_afar(arguments.front() == "--as-copied-host");
    const Options options = parse_options(arguments);
    Deployment deployment =
        load_deployment(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path());
    if (!options.help) return launch(std::move(deployment), options, arguments);
    std::cout << usage(deployment.program.flow.settings);
    return 0;
} catch (const UsageError& error) {
    return fail(2, std::string(error.what()) + "; see launch.sh --help");
} catch (const std::logic_error& error) {
    return fail(1, std::string(error.what()) + "; this is a bug in UDOP");
} catch (const std::exception& error) {
    return fail(1, error.what());
}

}  // namespace
}  // namespace udop::control

int main(int argc, char** argv) {
    using namespace udop::control;
    // Otherwise a socket would take the place of a standard stream that is closed.
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);

    const Words arguments(argv + 1, argv + argc);
    const bool is_agent = arguments == Words{"--as-host"} || arguments == Words{"--as-copied-host"};
    const std::optional<std::string> status_file = take_status_file();
    const int status = run_command(arguments, is_agent);
    if (status_file) leave_job_status(*status_file, status);
    return status;
}
