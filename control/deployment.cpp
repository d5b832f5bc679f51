#include "control/deployment.hpp"

#include <sys/utsname.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"

namespace udop::control {

Deployment load_deployment(const std::filesystem::path& folder) try {
    Deployment deployment{folder, program_from_json(Json::parse(read_file(folder / "program.json")))};
    const Json launch = Json::parse(read_file(folder / "launch.json"));
    for (const Json& name : launch.at("programs").array())
        deployment.executables.push_back(folder / name.string());
    deployment.debug = launch.at("debug").boolean();
    if (deployment.executables.size() != deployment.program.hosts.size())
        throw TextError("launch.json and program.json disagree", 0);
    return deployment;
} catch (const TextError& error) {
    throw Error("the output folder is damaged (" + std::string(error.what()) + "): run udopc again");
}

bool is_local(const Program& program) {
    utsname system{};
    uname(&system);
    return std::ranges::all_of(program.hosts, [&](const std::string& name) {
        return name == "localhost" || name == system.nodename;
    });
}

std::string describe_host(const Program& program, int host) {
    std::vector<std::string> names;
    for (std::size_t node = 0; node < program.stages.size(); node++)
        if (std::ranges::count(program.stages[node].workers, host, &Worker::host) > 0)
            names.push_back("'" + program.flow.nodes[node].name + "'");
    std::string text = "host " + std::to_string(host) + " (" + program.hosts.at(host) + ")";
    if (names.empty()) return text;
    text += names.size() == 1 ? ", which ran node " : ", which ran nodes ";
    for (std::size_t i = 0; i < names.size(); i++)
        text += (i == 0 ? "" : i + 1 < names.size() ? ", " : " and ") + names[i];
    return text + ",";
}

}  // namespace udop::control
