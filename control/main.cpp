// The control program. launch.sh starts it as bin/control of an output folder.

#include <iostream>

#include "control/launch.hpp"

namespace {

int fail(int status, const std::string& message) {
    std::cerr << "launch.sh: error: " + message + "\n";
    return status;
}

}  // namespace

int main(int argc, char** argv) try {
    using namespace udop::control;
    const Options options = parse_options({argv + 1, argv + argc});
    const Deployment deployment =
        load_deployment(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path());
    if (!options.help)
        return options.host ? run_host(deployment, *options.host, options) : launch(deployment, options);
    std::cout << usage(deployment.program.flow.settings);
    return 0;
} catch (const udop::control::UsageError& error) {
    return fail(2, std::string(error.what()) + "; see launch.sh --help");
} catch (const std::logic_error& error) {
    return fail(1, std::string(error.what()) + "; this is a bug in UDOP");
} catch (const std::exception& error) {
    return fail(1, error.what());
}
