#pragma once

#include "model/library/udop.hpp"

namespace udop {

/// Notes the name that the ports write as `[name...]`, and moves it to the end of the dimensions. It takes the
/// parameter `<name>_rank` for the default rank. Throws DiagnosticError.
void find_pack(Udop& udop);

/// Checks how the pack is cut and used, once all else is read, and bounds its rank. Throws DiagnosticError.
void check_pack(Udop& udop);

}  // namespace udop
