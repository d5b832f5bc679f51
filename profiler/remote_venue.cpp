#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "base/files.hpp"
#include "profiler/kinds.hpp"
#include "profiler/reservation.hpp"
#include "profiler/venue.hpp"
#include "toolchain/build.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// The whole host, so that no other job disturbs the times.
HostClaim claim_of(const HostGroup& group) {
    return {.kind = group.kind,
            .partition = group.partition,
            .constraint = group.constraint,
            .cores = group.cores,
            .gpus = static_cast<int>(runs_on_cores(group, Target::opencl) ? devices_of(group, Target::cuda)
                                                                          : std::ssize(group.gpus)),
            .has_unknown_sizes = true,
            .memory = group.memory};
}

/// A plan for that host with no kernels: only its launch.sh and what that needs are of use.
Plan empty_plan(const Application& app, const Access& access, const HostGroup& group) {
    Plan plan{.choices = std::vector<Cost>(app.flow.nodes.size()),
              .program = {.flow = app.flow, .hosts = {group.names.front()}},
              .cluster_hosts = {0},
              .access = access,
              .claims = {claim_of(group)}};
    plan.program.stages.assign(app.flow.nodes.size(), {.workers = {Worker()}});
    return plan;
}

/// Inside a job, its nodes are taken for the group's only if there are no others.
bool needs_a_job(const Cluster& cluster) {
    const char* job = std::getenv("SLURM_JOB_ID");
    return cluster.access.launcher == Launcher::slurm &&
           (job == nullptr || *job == '\0' || cluster.groups.size() > 1);
}

/// What the runtime said about a node, among the kernels' and the launcher's lines.
std::string message_about_node(const std::string& errors) {
    std::istringstream lines(errors);
    for (std::string line; std::getline(lines, line);)
        if (const std::size_t at = line.find("error: node '"); at != std::string::npos) {
            std::string message = line.substr(line.find("node '", at));
            // A compiler's log follows a colon.
            for (const bool has_log = line.ends_with(':');
                 has_log && std::getline(lines, line) && line.starts_with('/');)
                message += '\n' + line;
            return message;
        }
    return {};
}

class RemoteVenue final : public Venue {
public:
    RemoteVenue(const Application& app, const std::vector<KernelUse>& uses, const Toolchain& toolchain,
                const Cluster& cluster, const HostGroup& group, const fs::path& visible_folder,
                const Progress& progress)
        : scratch_(cluster.access.shared_files ? visible_folder : temporary_folder()),
          folder_(scratch_.path() / "out"),
          host_(group.names.front()),
          kind_(name_of(group)) {
        const ScratchFolder building;
        const std::string executable = read_file(build_program(app, uses, toolchain, building.path()));
        for (ProjectFile& file : build_application(app, empty_plan(app, cluster.access, group), toolchain)) {
            if (file.path == "bin/role0") file.contents = executable;
            write_project_file(folder_, file);
        }
        if (needs_a_job(cluster)) reservation_.emplace(cluster.access.slurm, claim_of(group), progress);
    }

    TrialResult run(Program program, double time_limit) override {
        constexpr double launching_seconds = 15;
        program.hosts = {host_};
        write_file(folder_ / "program.json", to_json(program).dump());
        const ScratchFolder files(scratch_.path());
        const ScratchFolder working_folder(files.path());
        const fs::path timings = files.path() / "timings.json";
        Command command{.words = {folder_ / "launch.sh", "--timings", timings},
                        .folder = working_folder.path(),
                        .environment = {"UDOP_WRAPPER="},
                        .errors = files.path() / "errors.txt",
                        .time_limit = std::chrono::duration<double>(time_limit + launching_seconds)};
        if (reservation_) command.environment.push_back("SLURM_JOB_ID=" + reservation_->job());

        const Outcome outcome = udop::run(command);
        if (outcome.succeeded() && fs::exists(timings))
            return {timings_from_json(Json::parse(read_file(timings)))};
        check_room(scratch_.path());
        std::string errors = read_file(command.errors);
        const std::string message = message_about_node(errors);
        if (outcome.timed_out || !message.empty()) return {.outcome = outcome, .message = message};
        errors.erase(errors.find_last_not_of('\n') + 1);
        throw Error(fmt::format("the trial on a host of kind '{}' failed: its launch.sh {}\n{}", kind_,
                                describe(outcome), errors));
    }

private:
    ScratchFolder scratch_;
    fs::path folder_;
    std::string host_;
    std::string kind_;
    std::optional<Reservation> reservation_;
};

}  // namespace

std::unique_ptr<Venue> remote_venue(const Application& app, const std::vector<KernelUse>& uses,
                                    const Toolchain& toolchain, const Cluster& cluster,
                                    const HostGroup& group, const fs::path& visible_folder,
                                    const Progress& progress) {
    return std::make_unique<RemoteVenue>(app, uses, toolchain, cluster, group, visible_folder, progress);
}

}  // namespace udop
