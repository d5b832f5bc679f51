#pragma once

#include <optional>
#include <string>

#include "model/library/kernel.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Gives each argument of the kernel's functions its role by its name, and checks its type against that role.
/// `steps_line` is where its block says STEPS, if it does.
void bind_arguments(Kernel& kernel, const Udop& udop, const std::optional<Place>& steps_line,
                    Diagnostics& diagnostics);

/// Notes that the kernel implements a TYPE for one type only. Throws DiagnosticError if it named another before.
void restrict_type(Kernel& kernel, const std::string& variable, ElementType type, const Place& place);

}  // namespace udop
