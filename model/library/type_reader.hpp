#pragma once

#include "model/library/block.hpp"
#include "model/library/udop.hpp"

namespace udop {

/// Reads a TYPE directive. It may follow from one of the `earlier` ones. Throws DiagnosticError.
TypeVariable read_type_variable(const AnnotationBlock& block, const Directive& directive,
                                const std::vector<TypeVariable>& earlier);

/// What `real(T)`, `complex(T)` or `wide(T)` is for one choice of T.
ElementType derived_type(std::string_view rule, ElementType source);

}  // namespace udop
