#pragma once

#include "model/library/block.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Reads `PARAM type name [= default]`. Throws DiagnosticError.
ParameterDeclaration read_parameter(const Block& block, const Directive& directive);

}  // namespace udop
