#include "profiler/kinds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "toolchain/hash.hpp"
#include "toolchain/targets.hpp"

namespace udop {
namespace {

std::string describe_hardware(const std::string& name, const Machine& machine) {
    std::string text = fmt::format("{}, {} core{}", name, machine.cores, machine.cores == 1 ? "" : "s");
    const long gpus = devices_of(machine, Target::cuda);
    if (gpus == 0) return text;
    const std::string& model = machine.gpus.front().model;
    return fmt::format("{}, {} x {}", text, gpus, model.empty() ? "GPU" : model);
}

std::string with_seats(Hasher& hasher, const Machine& machine) {
    hasher.add(std::to_string(machine.cores));
    for (const Gpu& gpu : machine.gpus)
        if (gpu.has_cuda) hasher.add(gpu.model);
    return hasher.hex();
}

HostKind this_machine(const Toolchain& toolchain) {
    const Machine& machine = toolchain.machine;
    Hasher hasher;
    hasher.add(compilers_hash(toolchain));
    for (const CpuFeatures& cpu : runnable_here(toolchain).target_cpus)
        if (const auto flags = cpu.flags(machine.architecture);
            flags != features_of(machine).flags(machine.architecture))
            hasher.add(fmt::format("{}", fmt::join(flags, " ")));
    const std::string cpu = cpu_name(machine);
    return {.name = "this machine",
            .hardware = describe_hardware(cpu.empty() ? machine.architecture : cpu, machine),
            .identity = with_seats(hasher, machine),
            .machine = machine,
            .cpu = features_of(machine),
            .is_here = true};
}

HostKind kind_of(const HostGroup& group, const Access& access, const Machine& own) {
    constexpr long gibibyte = 1L << 30;
    const Machine machine{.cores = group.cores,
                          .memory = group.memory.value_or(std::max(group.cores, 4) * gibibyte),
                          .gpus = group.gpus,
                          .opencl = group.opencl};
    const std::string name = name_of(group);
    Hasher hasher;
    hasher.add(group.kind).add(group.cpu);
    // Without the CPU's model, only the hosts' whereabouts tell one cluster's from another's.
    if (group.cpu.empty())
        hasher.add(name)
            .add(group.partition.empty() ? access.slurm.partition : group.partition)
            .add(group.constraint);
    const CpuFeatures declared(group.features.value_or(std::vector<std::string>()));
    for (const std::string& feature : declared.names()) hasher.add(feature);

    const bool is_here = includes_this_machine(group) && group.cores <= own.cores &&
                         devices_of(group, Target::cuda) <= devices_of(own, Target::cuda);
    const bool says_more = !group.cpu.empty() && group.cpu != name;
    return {.name = name,
            .hardware = describe_hardware(says_more ? name + ", " + group.cpu : name, machine),
            .identity = with_seats(hasher, machine),
            .machine = machine,
            .cpu = features_of(group, own),
            .is_here = is_here,
            .sees_files = is_here || access.shared_files};
}

}  // namespace

std::string name_of(const HostGroup& group) {
    for (const std::string& name : {group.kind, group.partition, group.constraint})
        if (!name.empty()) return name;
    return group.names.front();
}

HostKinds kinds_of(const Cluster& cluster, const Toolchain& toolchain) {
    HostKinds kinds{.all = {this_machine(toolchain)}};
    for (const HostGroup& group : cluster.groups) {
        HostKind kind =
            is_this_machine(group) ? kinds.all.front() : kind_of(group, cluster.access, toolchain.machine);
        const auto known = std::ranges::find(kinds.all, kind.identity, &HostKind::identity);
        kinds.of_group.push_back(known - kinds.all.begin());
        if (known == kinds.all.end()) kinds.all.push_back(std::move(kind));
    }
    return kinds;
}

}  // namespace udop
