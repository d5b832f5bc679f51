#include "control/mpirun.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "control/children.hpp"

namespace udop::control {
namespace {

std::map<std::string, std::string> open_mpi_parameters(const Mpirun& mpirun, bool is_local,
                                                       bool shares_machines) {
    std::map<std::string, std::string> parameters;
    // Nothing need be searched for or listened on, which halves the start-up time.
    if (is_local) parameters = {{"pml", "ob1"}, {"btl", "self,vader"}};
    if (mpirun.library == "Open MPI 4" && is_local) {
        parameters["oob_tcp_if_include"] = "lo";  // Open MPI 5 refuses that.
    } else if (mpirun.library == "Open MPI 4") {  // Without these its daemons outlive a cut link by minutes.
        parameters = {{"oob_tcp_keepalive_time", "10"},
                      {"oob_tcp_keepalive_intvl", "5"},
                      {"oob_tcp_keepalive_probes", "6"}};
    }
    // Otherwise two processes on one core take milliseconds for each message.
    if (shares_machines) parameters["mpi_yield_when_idle"] = "1";
    return parameters;
}

Words open_mpi_options(const Mpirun& mpirun, const Access& access, const Words& hosts, const Words& words) {
    const bool is_local = std::ranges::all_of(hosts, is_this_machine);
    std::map<std::string, int> processes;
    for (const std::string& host : hosts) processes[host]++;

    Words options{"--oversubscribe"};
    for (const auto& [name, value] : open_mpi_parameters(mpirun, is_local, processes.size() < hosts.size()))
        if (!variable("OMPI_MCA_" + name)) append(options, {"--mca", name, value});

    Words context{"-n", "1"};
    if (!access.shared_files) append(context, {"--wdir", "/"});
    for (const std::string& name : variables_like("UDOP_")) append(context, {"-x", name});
    append(context, words);
    // A context for each rank is the one spelling that Open MPI 4 and 5 read alike.
    for (std::size_t host = 0; host < hosts.size(); host++) {
        append(options, host == 0 ? Words{"--bind-to", "none"} : Words{":"});
        append(options, {"-H", hosts[host] + ":" + std::to_string(processes[hosts[host]])});
        append(options, context);
    }
    return options;
}

Words mpich_options(const Access& access, const Words& hosts, const Words& words) {
    Words options{"-bind-to", "none", "-hosts", join(hosts, ":1,") + ":1"};
    if (std::ranges::all_of(hosts, is_this_machine)) append(options, {"-launcher", "fork"});
    if (!access.shared_files) append(options, {"-wdir", "/"});
    append(options, {"-n", std::to_string(hosts.size())});
    append(options, words);
    return options;
}

}  // namespace

std::string library_in(std::string_view version) {
    if (version.find("HYDRA") != std::string_view::npos) return "MPICH";
    for (const std::string_view mark : {"(Open MPI) ", "(OpenRTE) "})
        if (const std::size_t at = version.find(mark); at != std::string_view::npos)
            return "Open MPI " + std::string(text::leading(version.substr(at + mark.size()), text::is_digit));
    return {};
}

Mpirun find_mpirun(const std::optional<MpiLibrary>& library) {
    std::string command = variable("UDOP_MPIRUN").value_or("");
    if (command.empty())
        command = library && access(library->mpirun.c_str(), X_OK) == 0 ? library->mpirun : "mpirun";
    const Answer version = ask({command, "--version"});
    const std::string found = library_in(version.output + version.errors);
    const std::string remedy = "name the right one in UDOP_MPIRUN";
    if (found.empty() && !version.succeeded) {
        throw Error("starting the hosts needs the mpirun of Open MPI or MPICH (" +
                    join(split(version.errors, "\n"), " ") + "): install one, or " + remedy);
    }
    if (found.empty()) throw Error(command + " is neither Open MPI's nor MPICH's: " + remedy);
    if (library && !library->name.empty() && library->name != found) {
        throw Error("the programs were built with " + library->name + ", but " + command + " belongs to " +
                    found + ": " + remedy + ", or run make with that MPI's MPICXX in the output folder");
    }
    return {command, found};
}

Words mpirun_command(const Mpirun& mpirun, const Access& access, const Words& hosts, const Words& words) {
    const Words machines =
        std::ranges::all_of(hosts, is_this_machine) ? Words(hosts.size(), "localhost") : hosts;
    Words command{mpirun.command};
    append(command, mpirun.library == "MPICH" ? mpich_options(access, machines, words)
                                              : open_mpi_options(mpirun, access, machines, words));
    return command;
}

}  // namespace udop::control
