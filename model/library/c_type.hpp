#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/element_type.hpp"

namespace udop {

/// What the spelling of a C or C++ type shows. Of a View or an Array, `base`, `element` and `is_const` are its elements'.
struct CType {
    std::string base;  ///< Without qualifiers, pointers and namespaces: "unsigned long", "T".
    std::optional<ElementType> element;  ///< Nothing for a spelling that only the compiler knows.
    bool is_const = false;
    int pointers = 0;
    bool has_rows = false;  ///< It points to arrays, as `float (*)[3]` does.
    bool is_reference = false;
    bool is_view = false;
    std::optional<int> view_rank;
    std::string address_space;  ///< OpenCL's, without underscores: "global", "local".

    /// A bare name that the compiler must resolve. It may stand for a pointer or, in C++, for a View.
    [[nodiscard]] bool is_alias() const { return !element && pointers == 0 && !is_view; }
};

CType parse_c_type(std::string_view spelling);
/// "int64_t", "float _Complex": how a kernel would spell the type.
std::string c_spelling(ElementType type, bool in_cpp);
/// "uchar", "float2".
std::string opencl_spelling(ElementType type);
/// "int", "unsigned", "const" and their like, which can name nothing.
bool is_type_keyword(std::string_view word);

}  // namespace udop
