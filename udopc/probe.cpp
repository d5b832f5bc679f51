#include "udopc/probe.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <set>

#include "base/files.hpp"
#include "control/launchers.hpp"
#include "model/library/text.hpp"
#include "prober/description.hpp"
#include "prober/link_timing.hpp"
#include "prober/survey.hpp"
#include "toolchain/scratch_folder.hpp"
#include "udopc/driver.hpp"

namespace udop {
namespace {

std::vector<std::string> distinct_hosts(const ProbeOptions& options) {
    std::vector<std::string> names =
        options.host_file.empty() ? options.hosts : read_host_file(options.host_file);
    std::set<std::string> seen;
    std::erase_if(names, [&](const std::string& name) { return !seen.insert(text::lower(name)).second; });
    return names;
}

/// The probe's jobs must get nodes of their own choice, not those of a job that it runs in.
void leave_enclosing_job() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; entry++)
        if (const std::string_view text = *entry;
            text.starts_with("SLURM_") && !text.starts_with("SLURM_CONF"))
            names.emplace_back(text.substr(0, text.find('=')));
    for (const std::string& name : names) unsetenv(name.c_str());
}

Json probe_cluster(const ProbeOptions& options, const Toolchain& toolchain) {
    constexpr long seconds_for_host = 60, seconds_for_job = 600;
    const bool under_slurm = options.access.launcher == Launcher::slurm;
    if (under_slurm && std::getenv("SLURM_JOB_ID") != nullptr) leave_enclosing_job();
    control::prepare_launcher_environment();
    const ScratchFolder scratch(access(".", W_OK) == 0 ? std::filesystem::current_path()
                                                       : toolchain.cache_folder);
    const ProbeSetting setting{
        scratch.path(),
        static_cast<double>(options.seconds.value_or(under_slurm ? seconds_for_job : seconds_for_host)),
        tell};

    Cluster cluster = under_slurm ? survey_partition(options.access, setting)
                                  : survey_hosts(distinct_hosts(options), options.access, setting);
    const bool with_link =
        !options.skips_link && (cluster.groups.size() > 1 || cluster.groups.front().names.size() > 1);
    try {
        if (with_link) measure_link(cluster, toolchain, setting);
    } catch (const Error& error) {
        throw Error(
            fmt::format("cannot time the link: {}\nCheck --transport and --interface, or leave the link out "
                        "with --no-link.",
                        error.what()));
    }
    return cluster_json(cluster, with_link);
}

}  // namespace

int probe(const ProbeOptions& options) {
    if (std::error_code error; !options.force && std::filesystem::is_regular_file(options.output, error))
        throw DiagnosticError({.message = fmt::format("{} exists already", options.output.string()),
                               .hint = "choose another name, or replace it with --force"});
    std::optional<DraftFile> draft;  // A path that cannot be written should not cost a wait in the queue.
    if (!options.output.empty()) draft.emplace(options.output);

    Toolchain toolchain = find_toolchain();
    look_for_opencl(toolchain);
    const bool is_local =
        options.hosts.empty() && options.host_file.empty() && options.access.launcher != Launcher::slurm;
    const Machine machine = options.whole ? without_limits(toolchain.machine) : toolchain.machine;
    const Json cluster =
        is_local ? cluster_json({.groups = {describe_machine(machine)}, .access = options.access}, false)
                 : probe_cluster(options, toolchain);
    if (draft) {
        draft->append(cluster.dump());
        draft->commit();
    } else {
        fmt::print("{}", cluster.dump());
    }
    return EXIT_SUCCESS;
}

}  // namespace udop
