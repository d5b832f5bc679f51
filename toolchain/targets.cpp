#include "toolchain/targets.hpp"

#include <sys/utsname.h>

#include <algorithm>

namespace udop {
namespace {

auto names_this_machine() {
    utsname system{};
    uname(&system);
    return [own = std::string(system.nodename)](const std::string& name) {
        return name == "localhost" || name == own;
    };
}

}  // namespace

bool is_this_machine(const HostGroup& group) {
    return std::ranges::all_of(group.names, names_this_machine());
}

bool includes_this_machine(const HostGroup& group) {
    return std::ranges::any_of(group.names, names_this_machine());
}

CpuFeatures features_of(const Machine& machine) {
    return CpuFeatures({machine.cpu_features.begin(), machine.cpu_features.end()});
}

CpuFeatures features_of(const HostGroup& group, const Machine& machine) {
    if (!group.features) return features_of(machine);
    const CpuFeatures declared(*group.features);
    return is_this_machine(group) ? declared.shared_with(features_of(machine)) : declared;
}

bool can_execute(const CpuFeatures& cpu, const Kernel* kernel, const Machine& machine) {
    if (!cpu.architecture().empty() && cpu.architecture() != machine.architecture) return false;
    return kernel == nullptr || kernel->target != Target::cpu || cpu.has_all(kernel->features);
}

Toolchain aimed_at(const Cluster& cluster, Toolchain toolchain) {
    const Machine& machine = toolchain.machine;
    const std::vector<std::string> own_flags = features_of(machine).flags(machine.architecture);
    toolchain.target_gpus.clear();
    toolchain.target_cpus.clear();
    bool native = true;
    for (const HostGroup& group : cluster.groups) {
        toolchain.target_gpus.insert(toolchain.target_gpus.end(), group.gpus.begin(), group.gpus.end());
        const CpuFeatures& cpu = toolchain.target_cpus.emplace_back(features_of(group, machine));
        // Hosts like this machine are named too, since `make` may run on one that is not.
        if (group.features) native &= is_this_machine(group) && cpu.flags(machine.architecture) == own_flags;
    }
    if (native) toolchain.target_cpus.clear();
    return toolchain;
}

Toolchain runnable_here(Toolchain toolchain) {
    const std::string& architecture = toolchain.machine.architecture;
    const CpuFeatures own = features_of(toolchain.machine);
    const auto is_within_ours = [&](const CpuFeatures& cpu) {
        return cpu.shared_with(own).flags(architecture) == cpu.flags(architecture);
    };
    if (!std::ranges::all_of(toolchain.target_cpus, is_within_ours)) toolchain.target_cpus.clear();
    return toolchain;
}

}  // namespace udop
