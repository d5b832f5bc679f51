#pragma once

#include <string>

#include "model/library/kernel.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Gives each argument of the kernel's functions its role by its name, and checks its type against that role.
void bind_arguments(Kernel& kernel, const Udop& udop, Diagnostics& diagnostics);

/// Notes that the kernel implements a TYPE for one type only. Throws DiagnosticError if it named another before.
void restrict_type(Kernel& kernel, const std::string& variable, ElementType type, const Place& place);

}  // namespace udop
