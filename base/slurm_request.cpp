#include "base/slurm_request.hpp"

#include <algorithm>
#include <cmath>

namespace udop {
namespace {

constexpr long mebibyte = 1 << 20;

bool is_same_kind(const HostClaim& a, const HostClaim& b) {
    return a.kind == b.kind && a.partition == b.partition && a.constraint == b.constraint &&
           a.memory == b.memory;
}

JobPart joined(JobPart part, const JobPart& next) {
    part.hosts += next.hosts;
    part.claim.cores = std::max(part.claim.cores, next.claim.cores);
    part.claim.gpus = std::max(part.claim.gpus, next.claim.gpus);
    part.claim.planned_bytes = std::max(part.claim.planned_bytes, next.claim.planned_bytes);
    part.claim.has_unknown_sizes |= next.claim.has_unknown_sizes;
    return part;
}

bool has_same_needs(const JobPart& a, const JobPart& b) {
    return a.claim.cores == b.claim.cores && a.claim.gpus == b.claim.gpus;
}

/// A heterogeneous job waits longer in the queue, which a few idle cores are not worth.
bool wastes_little(const JobPart& a, const JobPart& b) {
    const int needed = a.hosts * a.claim.cores + b.hosts * b.claim.cores;
    const int asked = (a.hosts + b.hosts) * std::max(a.claim.cores, b.claim.cores);
    return a.claim.gpus == b.claim.gpus && asked - needed <= std::max(8, needed / 4);
}

template <class Test>
std::vector<JobPart> join_neighbours(const std::vector<JobPart>& parts, Test may_join) {
    std::vector<JobPart> fewer;
    for (const JobPart& part : parts) {
        if (!fewer.empty() && is_same_kind(fewer.back().claim, part.claim) && may_join(fewer.back(), part))
            fewer.back() = joined(fewer.back(), part);
        else
            fewer.push_back(part);
    }
    return fewer;
}

/// Takes `--comment "a b"` and `--comment="a b"`, as they stand in a script, for `--comment=a b`.
std::string as_one_word(const std::string& option) {
    const std::size_t end = option.find_first_of("= ");
    if (end == std::string::npos) return option;
    std::string value = option.substr(end + 1);
    if (value.size() >= 2 && value.front() == value.back() && (value.front() == '"' || value.front() == '\''))
        value = value.substr(1, value.size() - 2);
    return option.substr(0, end) + "=" + value;
}

}  // namespace

std::vector<JobPart> job_parts(const std::vector<HostClaim>& claims) {
    constexpr std::size_t most_parts = 8;
    std::vector<JobPart> parts;
    for (const HostClaim& claim : claims) parts.push_back({1, claim});
    parts = join_neighbours(join_neighbours(parts, has_same_needs), wastes_little);
    if (parts.size() <= most_parts) return parts;
    return join_neighbours(parts, [](const JobPart&, const JobPart&) { return true; });
}

std::optional<long> mebibytes_to_ask(const HostClaim& claim) {
    const long planned = (claim.planned_bytes + mebibyte - 1) / mebibyte;
    const long wanted = planned + planned / 2 + 512 + 32L * claim.cores + 512L * claim.gpus;
    if (!claim.memory) return claim.has_unknown_sizes ? std::nullopt : std::optional(wanted);
    // Slurm keeps some of a node's memory for the system, and refuses a job that asks for all.
    const long most = std::max({*claim.memory / mebibyte * 9 / 10, planned, 1L});
    return claim.has_unknown_sizes ? most : std::min(wanted, most);
}

std::optional<long> minutes_to_ask(const SlurmSettings& slurm, std::optional<double> forecast_seconds) {
    if (slurm.seconds) return std::lround(std::ceil(*slurm.seconds / 60));
    constexpr double year = 365 * 86400;
    if (!forecast_seconds || !(*forecast_seconds < year)) return std::nullopt;
    return std::lround(std::ceil(2 * *forecast_seconds / 60)) + 10;
}

std::vector<std::string> allocation_options(const SlurmSettings& slurm, const JobPart& part,
                                            std::optional<long> minutes) {
    const HostClaim& claim = part.claim;
    std::vector<std::string> options{"--nodes=" + std::to_string(part.hosts), "--ntasks-per-node=1",
                                     "--cpus-per-task=" + std::to_string(claim.cores),
                                     "--threads-per-core=1"};
    if (claim.gpus > 0) options.push_back("--gres=gpu:" + std::to_string(claim.gpus));
    // Slurm refuses --mem beside --mem-per-cpu or --mem-per-gpu.
    const bool site_says = std::ranges::any_of(
        slurm.options, [](const std::string& option) { return option.starts_with("--mem-per"); });
    if (const std::optional<long> mebibytes = mebibytes_to_ask(claim); mebibytes && !site_says)
        options.push_back("--mem=" + std::to_string(*mebibytes) + "M");
    if (minutes) options.push_back("--time=" + std::to_string(*minutes));
    const std::string& partition = claim.partition.empty() ? slurm.partition : claim.partition;
    if (!partition.empty()) options.push_back("--partition=" + partition);
    if (!claim.constraint.empty()) options.push_back("--constraint=" + claim.constraint);
    if (!slurm.account.empty()) options.push_back("--account=" + slurm.account);
    for (const std::string& option : slurm.options) options.push_back(as_one_word(option));
    return options;
}

std::string setup_script(const SlurmSettings& slurm) {
    if (slurm.setup.empty()) return {};
    std::string script;
    if (std::ranges::any_of(slurm.setup, [](const std::string& line) { return line.starts_with("module "); }))
        script += "command -v module >/dev/null || . /etc/profile\n";
    script += "trap 'echo \"error: this set-up line failed: $BASH_COMMAND\" >&2; exit 1' ERR\n";
    script += "{ # Standard output is the kernels' alone.\n:\n";
    for (const std::string& line : slurm.setup) script += line + "\n";
    return script + "} >&2\ntrap - ERR\nexport UDOP_IS_SET_UP=1\n";
}

}  // namespace udop
