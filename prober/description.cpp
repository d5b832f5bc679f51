#include "prober/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "model/cpu_features.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

/// Of Linux's many flags, those that a compiler can use, as it spells them.
std::vector<std::string> usable_features(const Machine& machine) {
    const CpuFeatures cpu({machine.cpu_features.begin(), machine.cpu_features.end()});
    std::set<std::string> names;
    if (machine.architecture == "arm") names.insert("neon");
    if (machine.architecture == "x86") names.insert("sse2");
    for (const std::string& feature : machine.cpu_features) {
        for (const std::string& flag : cpu.flags(machine.architecture, feature)) {
            const std::vector<std::string_view> parts = text::words(flag, "+");  // "-march=armv8-a+crc".
            for (const std::string_view extension : std::span(parts).subspan(1)) names.emplace(extension);
            if (!flag.starts_with("-march")) names.insert(flag.substr(2));
        }
    }
    return {names.begin(), names.end()};
}

/// Firmware keeps a little more memory on one host than on the next.
bool are_alike(const HostGroup& a, const HostGroup& b) {
    const auto are_close = [](std::optional<long> x, std::optional<long> y) {
        return std::abs(x.value_or(0) - y.value_or(0)) <= x.value_or(0) / 32;
    };
    return a.cores == b.cores && a.cpu == b.cpu && a.features == b.features &&
           are_close(a.memory, b.memory) &&
           std::ranges::equal(a.opencl, b.opencl, {}, &OpenClDevice::model, &OpenClDevice::model) &&
           std::ranges::equal(a.gpus, b.gpus, [&](const Gpu& x, const Gpu& y) {
               return x.model == y.model && (!x.has_cuda || are_close(x.memory, y.memory));
           });
}

/// "1-3,7" from numbers in order. Each is a width and a value.
std::string ranges_of(const std::set<std::pair<std::size_t, long>>& numbers) {
    std::vector<std::string> ranges;
    for (auto next = numbers.begin(); next != numbers.end();) {
        const auto [width, first] = *next;
        long last = first;
        for (++next; next != numbers.end() && next->second == last + 1 &&
                     next->first == std::max(width, std::to_string(last + 1).size());
             ++next)
            last++;
        ranges.push_back(fmt::format("{:0{}}", first, width) +
                         (last > first ? fmt::format("-{:0{}}", last, width) : ""));
    }
    return fmt::format(fmt::runtime(numbers.size() == 1 ? "{}" : "[{}]"), fmt::join(ranges, ","));
}

}  // namespace

HostGroup describe_machine(const Machine& machine) {
    return {.names = {"localhost"},
            .cores = machine.cores,
            .memory = machine.memory,
            .gpus = machine.gpus,
            .cpu = cpu_name(machine),
            .features = usable_features(machine),
            .opencl = machine.opencl};
}

std::vector<HostGroup> join_alike(const std::vector<HostGroup>& groups) {
    std::vector<HostGroup> kinds;
    for (const HostGroup& group : groups) {
        const auto kind =
            std::ranges::find_if(kinds, [&](const HostGroup& other) { return are_alike(other, group); });
        if (kind == kinds.end()) {
            kinds.push_back(group);
            continue;
        }
        kind->names.insert(kind->names.end(), group.names.begin(), group.names.end());
        kind->memory = std::min(kind->memory, group.memory);
        for (std::size_t gpu = 0; gpu < group.gpus.size(); gpu++)
            kind->gpus[gpu].memory = std::min(kind->gpus[gpu].memory, group.gpus[gpu].memory);
    }
    std::map<std::string, int> uses;
    for (HostGroup& kind : kinds) {
        const long gpus = devices_of(kind, Target::cuda);
        kind.kind = fmt::format("{}{}", gpus == 0 ? "cpu" : "gpu", gpus == 0 ? kind.cores : gpus);
        if (const int use = ++uses[kind.kind]; use > 1) kind.kind += fmt::format("-{}", use);
    }
    return kinds;
}

std::string compress_host_names(const std::vector<std::string>& names) {
    constexpr const char* digits = "0123456789";
    constexpr std::size_t most_digits = 9;
    std::map<std::pair<std::string, std::string>, std::set<std::pair<std::size_t, long>>> numbers;
    std::vector<std::string> patterns;
    for (const std::string& name : names) {
        // The number is the last before the domain, or the last of an address.
        std::size_t last =
            name.find_last_of(digits, text::is_digit(name.front()) ? std::string::npos : name.find('.'));
        const std::size_t first = name.find_last_not_of(digits, last) + 1;
        if (last == std::string::npos || last - first >= most_digits)
            patterns.push_back(name);
        else
            numbers[{name.substr(0, first), name.substr(last + 1)}].emplace(
                last + 1 - first, std::stol(name.substr(first, last + 1 - first)));
    }
    for (const auto& [around, some] : numbers)
        patterns.push_back(around.first + ranges_of(some) + around.second);
    return fmt::to_string(fmt::join(patterns, ","));
}

}  // namespace udop
