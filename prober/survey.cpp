#include "prober/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "control/launchers.hpp"
#include "model/cluster_reader.hpp"
#include "model/host_names.hpp"
#include "model/library/text.hpp"
#include "prober/description.hpp"
#include "prober/slurm_nodes.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

// The marks set its answer apart from what a login script prints.
constexpr const char* script = R"(test -d "$1" && echo @udop-sees-files; shift
for udopc in "$0" udopc; do command -v "$udopc" >/dev/null && echo @udop-host && exec "$udopc" probe "$@"; done
echo @udop-missing)";

Names asking_words(const ProbeSetting& setting) {
    return {"sh", "-c", script, fs::read_symlink("/proc/self/exe"), setting.folder};
}

std::optional<HostGroup> description_in(const std::string& output) {
    constexpr std::string_view mark = "@udop-host\n";
    const std::size_t start = output.find(mark);
    const std::size_t end = output.rfind('}');
    if (start == std::string::npos || end == std::string::npos || end < start) return std::nullopt;
    Diagnostics ignored;
    const std::optional<Cluster> cluster =
        read_cluster(std::make_shared<SourceFile>(SourceFile{
                         "probe", output.substr(start + mark.size(), end + 1 - start - mark.size())}),
                     ignored);
    return cluster ? std::optional(cluster->groups.front()) : std::nullopt;
}

bool lacks_udopc(const Errand& errand) { return errand.output.find("@udop-missing") != std::string::npos; }

/// Each errand asks for the hosts of one entry in `names`.
std::vector<HostGroup> descriptions_in(const std::vector<Errand>& errands, const std::vector<Names>& names,
                                       Access& access, const ProbeSetting& setting) {
    std::vector<HostGroup> groups;
    std::map<std::string, Names> failures;
    Names apart;
    for (std::size_t index = 0; index < errands.size(); index++) {
        const Errand& errand = errands[index];
        if (const std::optional<HostGroup> group = description_in(errand.output)) {
            groups.emplace_back(*group).names = names[index];
            if (errand.output.find("@udop-sees-files") == std::string::npos)
                std::ranges::copy(names[index], back_inserter(apart));
            continue;
        }
        const std::string reason =
            lacks_udopc(errand)          ? fmt::format("udopc is neither at {} nor on the PATH there",
                                                       fs::read_symlink("/proc/self/exe").string())
            : errand.outcome.succeeded() ? "its udopc gave no description that this one can read"
                                         : failure_text(errand, setting);
        std::ranges::copy(names[index], back_inserter(failures[reason]));
    }
    std::string message;
    for (const auto& [reason, hosts] : failures)
        message += fmt::format("{}cannot probe {}: {}", message.empty() ? "" : "\n  ",
                               compress_host_names(hosts), reason);
    if (!message.empty()) throw Error(message);
    access.shared_files = apart.empty();
    if (!apart.empty())
        setting.tell(fmt::format("{} is not seen from {}, so the file says \"shared_files\": false",
                                 setting.folder.parent_path().string(), compress_host_names(apart)));
    return groups;
}

/// A job for one core and one GPU starts soonest, and learns as much.
Errand errand_for(const NodeKind& kind, const std::vector<NodeKind>& kinds, Access access,
                  const ProbeSetting& setting) {
    constexpr double job_seconds = 120;
    Names others;
    for (const NodeKind& other : kinds)
        if (&other != &kind) std::ranges::copy(other.names, back_inserter(others));
    if (!others.empty()) access.slurm.options.push_back("--exclude=" + compress_host_names(others));
    access.slurm.seconds = job_seconds;
    access.shared_files = false;
    Names words = asking_words(setting);
    words.emplace_back("--whole");
    const HostClaim claim{.gpus = kind.has_mixed_gpus ? kind.gpus : std::min(kind.gpus, 1),
                          .memory = kind.memory};
    return {control::launcher_command(access, {kind.names.front()}, {claim}, words)};
}

void limit_to(const NodeKind& kind, HostGroup& group, const ProbeSetting& setting) {
    group.cores = std::min(group.cores, kind.cores);
    if (kind.memory) group.memory = std::min(group.memory, kind.memory);
    std::erase_if(group.gpus, std::not_fn(&Gpu::has_cuda));
    if (!group.opencl.empty() && !group.opencl.front().is_cpu() && !kind.has_mixed_gpus)
        group.opencl.assign(kind.gpus, OpenClDevice(group.opencl.front()));
    if (kind.gpus > 0 && group.gpus.empty() && (group.opencl.empty() || group.opencl.front().is_cpu()))
        setting.tell(fmt::format("Slurm lists GPUs on {}, but CUDA finds none there, so the file has none",
                                 compress_host_names(kind.names)));
    if (!group.gpus.empty() && (!kind.has_mixed_gpus || std::ssize(group.gpus) > kind.gpus))
        group.gpus.resize(kind.gpus, Gpu(group.gpus.front()));
}

}  // namespace

Cluster survey_hosts(const Names& names, Access access, const ProbeSetting& setting) {
    // A launch for each host tells which of them fail.
    access.shared_files = false;
    std::vector<Errand> errands;
    std::vector<Names> each;
    for (const std::string& name : names) {
        errands.push_back({control::launcher_command(access, {name}, {}, asking_words(setting))});
        each.push_back({name});
    }
    run_errands(errands, setting);
    // Open MPI's launchers may collide in making their session folder, when several start at once.
    for (Errand& errand : errands) {
        if (errand.outcome.succeeded() || errand.errors.find("mkdir") == std::string::npos) continue;
        std::vector<Errand> again{errand};
        run_errands(again, setting);
        errand = again.front();
    }
    const std::vector<HostGroup> groups = join_alike(descriptions_in(errands, each, access, setting));
    return {.groups = groups, .access = access};
}

Cluster survey_partition(Access access, const ProbeSetting& setting) {
    const auto ask = [&](Names words) {
        std::vector<Errand> errands{{std::move(words)}};
        run_errands(errands, setting);
        return errands.front();
    };
    const auto answer_to = [&](Names words) {
        const Errand errand = ask(std::move(words));
        if (!errand.outcome.succeeded()) throw Error("cannot ask Slurm: " + failure_text(errand, setting));
        return errand.output;
    };
    access.slurm.partition =
        choose_partition(answer_to({"sinfo", "--all", "--noheader", "--format=%P"}), access.slurm.partition);
    const Partition partition = read_partition(
        answer_to({"scontrol", "--all", "--oneliner", "show", "nodes"}), access.slurm.partition);
    if (!partition.unavailable.empty())
        setting.tell("left out, since Slurm starts no job there: " +
                     compress_host_names(partition.unavailable));
    if (partition.kinds.empty())
        throw Error(fmt::format("the partition '{}' has no node that takes jobs", access.slurm.partition));

    std::vector<Errand> errands;
    std::vector<Names> names;
    for (const NodeKind& kind : partition.kinds) {
        errands.push_back(errand_for(kind, partition.kinds, access, setting));
        names.push_back(kind.names);
    }
    setting.tell(
        fmt::format("asking Slurm for one node of each kind in the partition '{}'", access.slurm.partition));
    run_errands(errands, setting);
    std::vector<HostGroup> groups = descriptions_in(errands, names, access, setting);
    for (std::size_t index = 0; index < groups.size(); index++)
        limit_to(partition.kinds[index], groups[index], setting);

    Cluster cluster{.groups = join_alike(groups), .access = access};
    for (HostGroup& group : cluster.groups) group.constraint = constraint_for(group.names, partition);
    if (!read_topology(ask({"scontrol", "show", "topology"}).output, cluster))
        setting.tell("Slurm's topology leaves out some of the nodes, so the file has no switches");
    return cluster;
}

Names read_host_file(const fs::path& path) {
    const SourcePtr file = read_source(path);
    Names names;
    for (const std::string_view line : text::lines(file->text)) {
        const std::vector<std::string_view> words = text::words(line.substr(0, line.find('#')), ":");
        if (words.empty()) continue;
        try {
            std::ranges::move(expand_host_names(words.front()), back_inserter(names));
        } catch (const Error& error) {
            throw DiagnosticError({.place = text::place_of(file, words.front()), .message = error.what()});
        }
    }
    if (names.empty()) throw Error(fmt::format("{} names no host: give one on each line", path.string()));
    return names;
}

}  // namespace udop
