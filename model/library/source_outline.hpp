#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/library/kernel.hpp"

namespace udop {

inline constexpr std::size_t max_arguments = 4096;

/// A function as a source declares it. Its arguments are not bound yet.
struct Signature {
    Function function;  ///< In Fortran, its names are in small letters.
    bool is_definition = false;
    /// Why an adapter cannot call it, to follow its name in a message. Empty if it can.
    std::string obstacle;
    std::string remedy;

    [[nodiscard]] std::string_view name() const { return function.name; }
};

/// What can be seen in a source without compiling it. Its views lie in the file's text.
struct SourceOutline {
    std::vector<std::string_view> comment_lines;  ///< What follows the slashes on each `///` line.
    std::vector<std::string_view> includes;       ///< The name in each `#include "…"`.
    std::vector<Signature> functions;
    bool uses_cpp = false;             ///< It has something that C has not.
    std::map<std::string, int> kinds;  ///< Fortran's named kinds, such as `dp`.
};

/// For C, C++, CUDA and OpenCL C. Macros are not expanded. What it cannot read it leaves out.
/// Throws TextError where namespaces are nested beyond reason.
SourceOutline outline_c(const SourcePtr& file);
/// A kind that is known is given as a number, as in "real(8)".
SourceOutline outline_fortran(const SourcePtr& file, bool fixed_form);

}  // namespace udop
