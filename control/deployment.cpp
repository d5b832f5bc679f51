#include "control/deployment.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"

namespace udop::control {
namespace {

/// make-helper.sh writes a line for each member.
MpiLibrary read_mpi_library(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::string text = std::filesystem::exists(path, ignored) ? read_file(path) : "\n";
    const std::size_t line_end = text.find('\n');
    return {text.substr(0, line_end), join(split(text.substr(line_end + 1), "\n"), "\n")};
}

}  // namespace

Network Deployment::network() const {
    if (host_count() == 1) return Network::none;
    return launch.access.transport == TransportKind::tcp ? Network::tcp : Network::mpi;
}

bool Deployment::is_local() const {
    return launch.access.launcher == Launcher::mpirun && std::ranges::all_of(program.hosts, is_this_machine);
}

Deployment load_deployment(const std::filesystem::path& folder) try {
    Deployment deployment{folder, program_from_json(Json::parse(read_file(folder / "program.json"))),
                          launch_file_from_json(Json::parse(read_file(folder / "launch.json")))};
    if (deployment.launch.programs.size() != deployment.program.hosts.size())
        throw TextError("launch.json and program.json disagree", 0);
    if (deployment.network() == Network::mpi) deployment.mpi = read_mpi_library(folder / "build/mpi");
    return deployment;
} catch (const TextError& error) {
    throw Error("the output folder is damaged (" + std::string(error.what()) + "): run udopc again");
}

std::string name_host(const Program& program, int host) {
    return "host " + std::to_string(host) + " (" + program.hosts.at(host) + ")";
}

std::string describe_host(const Program& program, int host) {
    Words names;
    for (std::size_t node = 0; node < program.stages.size(); node++)
        if (std::ranges::count(program.stages[node].workers, host, &Worker::host) > 0)
            names.push_back("'" + program.flow.nodes[node].name + "'");
    if (names.empty()) return name_host(program, host);
    return name_host(program, host) + (names.size() == 1 ? ", which ran node " : ", which ran nodes ") +
           listed(names) + ",";
}

}  // namespace udop::control
