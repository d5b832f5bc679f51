#pragma once

#include <string_view>
#include <vector>

#include "model/library/source_files.hpp"

namespace udop {

/// The names in a KERNEL block, as views of its file. Empty for a function that it has not.
struct FunctionNames {
    std::string_view fire;
    std::string_view setup;
    std::string_view finish;
    std::string_view shape;
};

/// Finds a kernel's functions, and sets them and its `file`, `language` and `sources`. It looks in the annotated
/// file and in `sources`; for a header or a .udop file, then in the sources that include it or share its name.
/// Throws DiagnosticError.
void find_functions(Kernel& kernel, const FunctionNames& names, const Source& annotated,
                    const std::vector<const Source*>& sources, SourceFiles& files);

}  // namespace udop
