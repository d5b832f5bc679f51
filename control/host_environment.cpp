#include "control/host_environment.hpp"

#include <sys/personality.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "control/allocation.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;

/// As CUDA reads the list, up to the first entry that names no GPU, but sorted.
Words gpus_in(const std::string& list) {
    Words gpus;
    for (const std::string& entry : split(list, ", ")) {
        if (!std::ranges::all_of(entry, text::is_digit) && !entry.starts_with("GPU-") &&
            !entry.starts_with("MIG-"))
            break;
        gpus.push_back(entry);
    }
    std::ranges::sort(gpus, {}, [](const std::string& gpu) { return std::pair(gpu.size(), gpu); });
    gpus.erase(std::unique(gpus.begin(), gpus.end()), gpus.end());
    return gpus;
}

void assign(const std::string& name, const std::optional<std::string>& value) {
    if (value)
        set_variable(name, *value);
    else
        unsetenv(name.c_str());
}

bool has_entries(const fs::path& folder) {
    std::error_code error;
    return !fs::is_empty(folder, error) && !error;
}

/// Left to itself, MPI tries every interface, and hangs on one that leads nowhere.
void steer_mpi(const Orders& orders, Janitor& janitor) {
    const std::string name = data_interface(orders, network_interfaces()).name;
    if (!variable("OMPI_MCA_btl_tcp_if_exclude")) set_unless_set("OMPI_MCA_btl_tcp_if_include", name);
    for (const char* setting : {"FI_TCP_IFACE", "FI_SOCKETS_IFACE", "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE"})
        set_unless_set(setting, name);
    // Naming an interface to UCX turns off InfiniBand's own protocol.
    const fs::path fabric =
        orders.interface.empty() ? "/sys/class/infiniband" : "/sys/class/net/" + name + "/device/infiniband";
    if (!has_entries(fabric)) set_unless_set("UCX_NET_DEVICES", name);

    // Above this size Open MPI awaits an answer, which on a slow link queues behind the peer's own halo.
    set_unless_set("OMPI_MCA_btl_tcp_eager_limit", "1048576");

    // Open MPI leaves its shared memory behind when it is killed.
    if (access("/dev/shm", W_OK) != 0 || !variable("OMPI_COMM_WORLD_RANK")) return;
    const fs::path folder = janitor.make_folder("/dev/shm", "udop-");
    for (const char* setting : {"OMPI_MCA_btl_vader_backing_directory", "OMPI_MCA_btl_sm_backing_directory"})
        set_unless_set(setting, folder);
}

void prepare_sanitizers() {
    // An abort lets the runtime name the node. MPI leaks, and CUDA maps memory in the shadow gap.
    set_unless_set("ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0:protect_shadow_gap=0");
    set_unless_set("UBSAN_OPTIONS", "abort_on_error=1:print_stacktrace=1");
    personality(ADDR_NO_RANDOMIZE);  // Recent Linux may otherwise load a library into the shadow memory.
}

}  // namespace

VisibleGpus visible_gpus(const std::vector<int>& planned, const std::optional<std::string>& list,
                         bool is_granted) {
    if (planned.empty() || !list) return {list};
    const Words gpus = gpus_in(*list);
    const auto is_listed = [&](int gpu) { return std::ranges::count(gpus, std::to_string(gpu)) > 0; };
    const int needed = std::ranges::max(planned) + 1;
    if (!is_granted && std::ranges::all_of(planned, is_listed)) {
        Words up_to_last;
        for (int gpu = 0; gpu < needed; gpu++) up_to_last.push_back(std::to_string(gpu));
        return {join(up_to_last, ",")};
    }
    if (std::ssize(gpus) >= needed) return {join(gpus, ",")};
    const std::string lack =
        "the plan needs " + counted(needed, "GPU") + ", but CUDA_VISIBLE_DEVICES is '" + *list + "'";
    if (is_granted) throw Error(lack + " in this Slurm job; job.sbatch shows what to ask for");
    return {std::nullopt, lack + ", so it is set aside"};
}

Interface data_interface(const Orders& orders, const std::vector<Interface>& interfaces) {
    Words names;
    for (const Interface& interface : interfaces) {
        if (orders.interface.empty() ? interface.ip == orders.ip : interface.name == orders.interface)
            return interface;
        if (std::ranges::count(names, interface.name) == 0) names.push_back(interface.name);
    }
    const std::string wanted =
        orders.interface.empty() ? "with the address " + orders.ip : text::in_quotes(orders.interface);
    throw Error("there is no network interface " + wanted + "; it has " + listed(names));
}

std::string enter_environment(const Orders& orders, Janitor& janitor) {
    for (const auto& [name, value] : orders.environment) assign(name, value);
    // A host without that folder stays where its launcher put it.
    if (chdir(orders.working_folder.c_str()) == 0) set_variable("PWD", orders.working_folder);
    set_unless_set("GFORTRAN_UNBUFFERED_PRECONNECTED", "y");
    if (orders.debug) prepare_sanitizers();
    if (orders.network == Network::mpi) steer_mpi(orders, janitor);
    if (orders.gpus.empty()) return {};

    set_variable("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    const VisibleGpus visible =
        visible_gpus(orders.gpus, variable("CUDA_VISIBLE_DEVICES"), enclosing_job().has_value());
    assign("CUDA_VISIBLE_DEVICES", visible.list);
    return visible.warning;
}

}  // namespace udop::control
