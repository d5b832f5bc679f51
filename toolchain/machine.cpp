#include "toolchain/machine.hpp"

#include <hwloc.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <sstream>

#include "toolchain/gpus.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

std::string find_architecture() {
    utsname system{};
    uname(&system);
    const std::string name = system.machine;
    return name == "x86_64" ? "x86" : name == "aarch64" ? "arm" : name;
}

/// Reads the first CPU's part of /proc/cpuinfo.
void read_cpu(Machine& machine) {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line) && !line.empty();) {
        const std::string value = line.substr(std::min(line.find(':') + 2, line.size()));
        if (line.starts_with("model") || line.starts_with("cpu family") || line.starts_with("CPU part"))
            machine.cpu_model += (machine.cpu_model.empty() ? "" : " ") + value;
        if (!line.starts_with("flags") && !line.starts_with("Features")) continue;
        std::istringstream words(value);
        for (std::string word; words >> word;) machine.cpu_features.insert(word);
    }
}

enum class Cores { in_mask, all };

int physical_cores(Cores wanted) {
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0) return 1;
    const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology, hwloc_topology_destroy);
    const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> mask(hwloc_bitmap_alloc(),
                                                                         hwloc_bitmap_free);
    if (wanted == Cores::all) hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (hwloc_topology_load(topology) != 0) return 1;
    if (wanted == Cores::all || hwloc_get_cpubind(topology, mask.get(), HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(mask.get());
    const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    int cores = 0;
    for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology, depth, 0); core != nullptr;
         core = core->next_cousin)
        cores += hwloc_bitmap_intersects(core->cpuset, mask.get());
    return std::max(cores, 1);
}

long physical_memory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

/// Our cgroup's folder and those above it, in each hierarchy. Any of them may set a limit.
std::vector<fs::path> cgroup_folders() {
    std::vector<fs::path> folders;
    std::ifstream file("/proc/self/cgroup");
    for (std::string number, controllers, path; std::getline(file, number, ':') &&
                                                std::getline(file, controllers, ':') &&
                                                std::getline(file, path);) {
        fs::path folder = "/sys/fs/cgroup";
        folders.push_back(folder /= controllers);
        for (const fs::path& part : fs::path(path).relative_path()) folders.push_back(folder /= part);
    }
    return folders;
}

/// "max" and -1, which mean no limit, fail to parse or are not positive.
void apply_limits(Machine& machine, const fs::path& cgroup) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"})
        if (long bytes = 0; std::ifstream(cgroup / name) >> bytes && bytes > 0)
            machine.memory = std::min(machine.memory, bytes);
    long quota = 0;
    long period = 0;
    if (!(std::ifstream(cgroup / "cpu.max") >> quota >> period)) {
        std::ifstream(cgroup / "cpu.cfs_quota_us") >> quota;
        std::ifstream(cgroup / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0)
        machine.cores = static_cast<int>(std::min<long>(machine.cores, (quota + period - 1) / period));
}

}  // namespace

Machine find_machine(const fs::path& cache_folder) {
    Machine machine{.architecture = find_architecture(),
                    .cores = physical_cores(Cores::in_mask),
                    .memory = physical_memory()};
    read_cpu(machine);
    for (const fs::path& cgroup : cgroup_folders()) apply_limits(machine, cgroup);
    for (const FoundGpu& found : find_gpus(cache_folder)) {
        machine.gpus.push_back(found.gpu);
        machine.gpu_architectures.insert(found.architecture);
    }
    return machine;
}

Machine without_limits(Machine machine) {
    machine.cores = physical_cores(Cores::all);
    machine.memory = physical_memory();
    return machine;
}

std::string cpu_name(const Machine& machine) {
    std::string_view model = machine.cpu_model;
    while (!model.empty() && model.find_first_not_of("0123456789") == model.find(' '))
        model.remove_prefix(std::min(model.find(' '), model.size() - 1) + 1);
    return std::string(model);
}

Cluster as_cluster(const Machine& machine) {
    return {.groups = {{.kind = "this machine",
                        .names = {"localhost"},
                        .cores = machine.cores,
                        .memory = machine.memory,
                        .gpus = machine.gpus,
                        .opencl = machine.opencl}}};
}

}  // namespace udop
