#include "control/srun.hpp"

#include "base/error.hpp"
#include "base/slurm_request.hpp"
#include "control/allocation.hpp"
#include "control/children.hpp"

namespace udop::control {
namespace {

std::string mpi_plugin(const SlurmSettings& slurm, const std::optional<MpiLibrary>& library) {
    if (!slurm.mpi.empty()) return slurm.mpi;
    if (!library) return "none";
    if (!library->name.starts_with("Open MPI")) return "pmi2";
    const Answer plugins = ask({"srun", "--mpi=list"});
    if (!plugins.succeeded || (plugins.output + plugins.errors).find("pmix") != std::string::npos)
        return "pmix";
    if (library->name == "Open MPI 4") return "pmi2";
    throw Error(
        library->name +
        " needs Slurm's pmix plugin, which `srun --mpi=list` does not show: build with another MPI, or "
        "use the tcp transport");
}

Words step_options(const std::vector<AllocatedNode>& nodes, const std::vector<HostClaim>& claims) {
    // Since 23.11, Slurm refuses --nodes beside this distribution.
    return {"--overlap", "--ntasks=" + std::to_string(claims.size()), "--distribution=arbitrary",
            "--nodelist=" + join(choose_nodes(nodes, claims), ",")};
}

std::vector<Words> steps_in(const std::string& job, const std::vector<HostClaim>& claims) {
    const std::vector<std::vector<AllocatedNode>> allocation = allocation_of(job);
    if (!variable("SLURM_HET_SIZE") || allocation.size() == 1)
        return {step_options(allocation.front(), claims)};

    const std::vector<JobPart> parts = job_parts(claims);
    if (parts.size() > allocation.size()) {
        throw Error("this heterogeneous allocation has " + counted(std::ssize(allocation), "part") +
                    ", and the plan needs the " + std::to_string(parts.size()) + " that job.sbatch shows");
    }
    std::vector<Words> steps;
    auto first = claims.begin();
    for (const JobPart& part : parts) {
        Words step{"--het-group=" + std::to_string(steps.size())};
        append(step, step_options(allocation[steps.size()], {first, first + part.hosts}));
        steps.push_back(step);
        first += part.hosts;
    }
    return steps;
}

std::vector<Words> new_allocation(const SlurmSettings& slurm, const std::vector<HostClaim>& claims) {
    std::vector<Words> steps;
    for (const JobPart& part : job_parts(claims)) {
        Words step{"--job-name=udop", "--ntasks=" + std::to_string(part.hosts)};
        append(step, allocation_options(slurm, part, minutes_to_ask(slurm, std::nullopt)));
        steps.push_back(step);
    }
    return steps;
}

}  // namespace

Words srun_command(const Access& access, const std::vector<HostClaim>& claims, const Words& words,
                   const std::optional<MpiLibrary>& library) {
    Words command;
    if (!access.slurm.setup.empty() && !variable("UDOP_IS_SET_UP"))
        command = {"bash", "-c", setup_script(access.slurm) + "exec \"$@\"", "setup"};
    append(command, {"srun", "--mpi=" + mpi_plugin(access.slurm, library), "--kill-on-bad-exit=1"});

    const std::optional<std::string> job = enclosing_job();
    const std::vector<Words> steps = job ? steps_in(*job, claims) : new_allocation(access.slurm, claims);
    for (const Words& step : steps) {
        if (&step != &steps.front()) command.emplace_back(":");
        append(command, step);
        command.emplace_back("--export=ALL");
        // A task then has all the CPUs that the job has on its node. Inside a step, the variable has that step's masks.
        if (!variable("SLURM_CPU_BIND") || variable("SLURM_STEP_ID")) command.emplace_back("--cpu-bind=none");
        if (!access.shared_files) command.emplace_back("--chdir=/");
        append(command, words);
    }
    return command;
}

}  // namespace udop::control
