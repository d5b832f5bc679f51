#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/element_type.hpp"
#include "model/library/tokens.hpp"

namespace udop {

/// Named kinds, such as `dp`. All of Fortran's text is in small letters here.
using Kinds = std::map<std::string, int>;

/// The kind that an expression gives under gfortran, if it is one of the usual ones.
std::optional<int> evaluate_kind(tokens::Tokens expression, const Kinds& kinds);

/// If the tokens start with a type, removes it and spells it one way: "real(8)", "integer", "type(c_ptr)".
std::optional<std::string> take_fortran_type(tokens::Tokens& tokens, const Kinds& kinds);

/// Such a spelling, taken apart.
struct FortranType {
    std::string_view base;  ///< "real".
    std::string_view kind;  ///< "8", "wp", "c_ptr", or empty.
    /// An integer counts as signed. Nothing if the kind is not known or no element is of it.
    std::optional<ElementType> element;
};
FortranType parse_fortran_type(std::string_view spelling);

/// "real(8)": the type that holds these elements.
std::string fortran_spelling(ElementType type);

}  // namespace udop
