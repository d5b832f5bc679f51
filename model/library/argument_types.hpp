#pragma once

#include "model/library/kernel.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Each checks a bound argument's declaration against what it will receive, as far as its spelling is a known
/// one, and restricts the kernel where it names one type for a TYPE. Throws DiagnosticError.
void check_c_argument(const Argument& argument, Kernel& kernel, const Udop& udop);
void check_opencl_argument(const Argument& argument, Kernel& kernel, const Udop& udop);
void check_fortran_argument(const Argument& argument, Kernel& kernel, const Udop& udop);

/// The port of an argument whose role is `input` or `output`.
const PortDeclaration& port_of(const Argument& argument, const Udop& udop);

}  // namespace udop
