#pragma once

#include "codegen/project.hpp"
#include "codegen/tools.hpp"

namespace udop {

/// CPU_FLAGS, for what all the target CPUs can execute, and a variable for each feature that allows more.
std::vector<Variable> cpu_variables(const BuildSettings& settings);

/// The name of that variable. A kernel that names the feature runs only where it is, and so may use it.
std::string variable_for(const std::string& feature);

}  // namespace udop
