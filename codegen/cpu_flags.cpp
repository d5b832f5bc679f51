#include "codegen/cpu_flags.hpp"

#include <algorithm>

namespace udop {
namespace {
using Strings = std::vector<std::string>;

/// The options for what all the target CPUs with this feature can execute. An empty one stands for any CPU.
Strings shared_flags(const BuildSettings& settings, const std::string& feature) {
    std::optional<CpuFeatures> shared;
    for (const CpuFeatures& cpu : settings.cpus)
        if (feature.empty() || cpu.has(feature)) shared = cpu.shared_with(shared.value_or(cpu));
    return shared.value_or(CpuFeatures()).flags(settings.architecture, feature);
}

}  // namespace

std::vector<Variable> cpu_variables(const BuildSettings& settings) {
    if (settings.cpus.empty())
        return {{"CPU_FLAGS",
                 {settings.architecture == "x86" ? "-march=native" : "-mcpu=native", "-fopenmp-simd"},
                 "Name the hosts' CPU here if it is not that of the machine that builds."}};
    Strings common = shared_flags(settings, "");
    common.emplace_back("-fopenmp-simd");
    std::vector<Variable> variables{{"CPU_FLAGS", common, "What all the cluster's CPUs can execute."}};

    std::set<std::string> features;
    for (const CpuFeatures& cpu : settings.cpus) features.insert(cpu.names().begin(), cpu.names().end());
    for (const std::string& feature : features) {
        Strings flags = shared_flags(settings, feature);
        std::erase_if(flags, [&](const std::string& flag) { return std::ranges::count(common, flag) > 0; });
        if (!flags.empty()) variables.push_back({variable_for(feature), flags});
    }
    return variables;
}

std::string variable_for(const std::string& feature) { return "WITH_" + plain_feature(feature); }

}  // namespace udop
