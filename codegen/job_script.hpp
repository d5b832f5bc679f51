#pragma once

#include <filesystem>
#include <string>

#include "model/plan.hpp"

namespace udop {

/// The #SBATCH lines that ask for what the plan needs.
std::string job_directives(const Plan& plan);

/// The text of job.sbatch.
std::string job_script(const Plan& plan, const std::filesystem::path& prefix);

}  // namespace udop
