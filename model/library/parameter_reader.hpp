#pragma once

#include "model/library/block.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Reads `PARAM type name [= default]`. Throws DiagnosticError.
ParameterDeclaration read_parameter(const AnnotationBlock& block, const Directive& directive);

}  // namespace udop
