#pragma once

#include <string_view>
#include <vector>

namespace udop {

/// A statement's names, literals, "::", "=>" and single characters, each a view of the source.
using FortranStatement = std::vector<std::string_view>;

/// Joins continuation lines, and drops comments, labels and preprocessor lines.
std::vector<FortranStatement> read_fortran_statements(std::string_view source, bool fixed_form);

}  // namespace udop
