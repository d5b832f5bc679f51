#include "control/launchers.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "base/text.hpp"
#include "control/mpirun.hpp"
#include "control/srun.hpp"

namespace udop::control {

Words launcher_command(const Access& access, const Words& hosts, const std::vector<HostClaim>& claims,
                       const Words& words, const std::optional<MpiLibrary>& library) {
    if (access.launcher == Launcher::mpirun)
        return mpirun_command(find_mpirun(library), access, hosts, words);
    std::vector<HostClaim> each = claims;
    if (each.empty()) each.resize(hosts.size());
    return srun_command(access, each, words, library);
}

void prepare_launcher_environment() {
    if (geteuid() == 0) {
        set_unless_set("OMPI_ALLOW_RUN_AS_ROOT", "1");
        set_unless_set("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }
    // Otherwise MPI looks for GPUs in every X server on the machine, and dies if one goes away meanwhile.
    set_unless_set("HWLOC_COMPONENTS", "-gl");
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "OMPI_COMM_WORLD_RANK", "PMI_RANK"}) unsetenv(name);
    // srun takes these for options, and would give the step a part of the job's cores, or other tasks.
    for (const char* prefix :
         {"SLURM_CPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_THREADS_PER_CORE", "SLURM_NTASKS",
          "SLURM_NPROCS", "SLURM_GPUS_PER_TASK", "SLURM_DISTRIBUTION", "SLURM_HOSTFILE"})
        for (const std::string& name : variables_like(prefix)) unsetenv(name.c_str());
}

std::optional<int> launcher_rank() {
    // Slurm's comes last, since mpirun may run inside a job.
    for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"})
        if (const std::optional<std::string> rank = variable(name)) return text::parse_number<int>(*rank);
    return std::nullopt;
}

std::string machine_name() {
    utsname system{};
    uname(&system);
    return system.nodename;
}

bool is_this_machine(const std::string& name) { return name == "localhost" || name == machine_name(); }

}  // namespace udop::control
