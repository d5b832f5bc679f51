#include "codegen/job_script.hpp"

#include "base/slurm_request.hpp"
#include "codegen/text.hpp"

namespace udop {
namespace {

/// sbatch reads these lines itself, and knows quotes, backslashes and comments.
std::string sbatch_line(const std::string& option) {
    const std::size_t value = option.find('=') + 1;
    if (option.find_first_of(" \"'\\#") == std::string::npos) return "#SBATCH " + option + "\n";
    std::string line = "#SBATCH " + option.substr(0, value) + '"';
    for (const char c : option.substr(value)) {
        if (c == '"' || c == '\\') line += '\\';
        line += c;
    }
    return line + "\"\n";
}

}  // namespace

std::string job_directives(const Plan& plan) {
    const SlurmSettings& slurm = plan.access.slurm;
    std::vector<HostClaim> claims = plan.claims;
    claims.resize(plan.program.hosts.size());
    const std::optional<long> minutes = minutes_to_ask(slurm, plan.seconds);

    std::string lines;
    if (!minutes)
        lines = "# There is no telling how long the run takes, so the partition's time limit applies.\n";
    lines += sbatch_line("--job-name=udop") + sbatch_line("--no-requeue");
    const std::vector<JobPart> parts = job_parts(claims);
    for (const JobPart& part : parts) {
        if (&part != &parts.front()) lines += sbatch_line("hetjob");
        for (const std::string& option : allocation_options(slurm, part, minutes))
            lines += sbatch_line(option);
    }
    return lines;
}

std::string job_script(const Plan& plan, const std::filesystem::path& prefix) {
    return fill_template(prefix, "job.sbatch.in",
                         {{"DIRECTIVES", job_directives(plan)}, {"SETUP", setup_script(plan.access.slurm)}});
}

}  // namespace udop
