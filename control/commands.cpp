#include "control/commands.hpp"

#include <cstdlib>
#include <map>

namespace udop::control {
namespace {
using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

std::map<std::string, std::string> mpi_parameters(bool local, bool machines_are_shared) {
    std::map<std::string, std::string> parameters;
    if (local)  // Nothing need be searched for or listened on, which halves the start-up time.
        parameters = {{"pml", "ob1"}, {"btl", "self,vader"}, {"oob_tcp_if_include", "lo"}};
    else  // Without these a cut link goes unnoticed for eight minutes.
        parameters = {{"oob_tcp_keepalive_time", "10"},
                      {"oob_tcp_keepalive_intvl", "5"},
                      {"oob_tcp_keepalive_probes", "6"}};
    // Otherwise two processes on one core take milliseconds for each message.
    if (machines_are_shared) parameters["mpi_yield_when_idle"] = "1";
    return parameters;
}

}  // namespace

Words host_command(const Deployment& deployment, int host, const Options& options) {
    Words words;
    if (!options.wrapper.empty())
        words = {"/bin/sh", "-c", "exec " + options.wrapper + " \"$@\"", "UDOP_WRAPPER"};
    if (options.gdb) {
        append(words, {"gdb", "--quiet", "--directory=" + deployment.folder.string()});
        append(words, options.gdb_words);
        words.emplace_back("--args");
    }
    append(words, {deployment.executables.at(host), deployment.folder / "program.json"});
    append(words, run_words(options));
    return words;
}

Words mpirun_command(const Deployment& deployment, const Options& options) {
    const Words& hosts = deployment.program.hosts;
    const bool local = is_local(deployment.program);
    std::map<std::string, int> processes;
    for (const std::string& host : hosts) processes[local ? "localhost" : host]++;

    Words words{"mpirun", "--quiet", "--oversubscribe"};
    for (const auto& [name, value] : mpi_parameters(local, processes.size() < hosts.size()))
        if (std::getenv(("OMPI_MCA_" + name).c_str()) == nullptr) append(words, {"--mca", name, value});

    // A context for each rank is the one spelling that Open MPI 4 and 5 read alike.
    for (std::size_t host = 0; host < hosts.size(); host++) {
        const std::string machine = local ? "localhost" : hosts[host];
        append(words, host == 0 ? Words{"--bind-to", "none"} : Words{":"});
        append(words, {"-H", machine + ":" + std::to_string(processes[machine]), "-n", "1",
                       deployment.folder / "bin/control", "--as-host", std::to_string(host)});
        if (!options.wrapper.empty()) append(words, {"--wrapper", options.wrapper});
        append(words, run_words(options));
    }
    return words;
}

}  // namespace udop::control
