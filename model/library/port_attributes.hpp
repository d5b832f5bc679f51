#pragma once

#include "model/library/port_syntax.hpp"

namespace udop {

/// Says how a port is cut under the UDOP's SPLIT, and applies its `from`, `halo`, `border` and `reduce`.
/// An output needs the UDOP's inputs to be done. Throws DiagnosticError.
void apply_attributes(PortDeclaration& port, const PortSyntax& syntax, const Udop& udop,
                      const AnnotationBlock& block);

/// Checks that all outputs or none have a `border`, and that the rims are one. Throws DiagnosticError.
void check_borders(const Udop& udop);

/// Both in the order of their enumerations; `closed` has no spelling.
std::vector<std::string> boundary_names();
std::vector<std::string> reduction_names();

/// The names of the split dimensions, in order.
std::vector<std::string> split_names(const Udop& udop);
std::vector<std::string> numeric_parameters(const Udop& udop);
/// The types that a port may have.
std::vector<ElementType> possible_types(const PortDeclaration& port, const Udop& udop);
bool is_cut(const PortDeclaration& port);

}  // namespace udop
