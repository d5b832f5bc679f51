#pragma once

#include <optional>

#include "model/library/block.hpp"
#include "model/library/library.hpp"
#include "model/library/source_files.hpp"

namespace udop {

/// The name after a KERNEL block's `>`. Throws DiagnosticError unless there is exactly one.
std::string_view implemented_name(const AnnotationBlock& block);

/// Reads a KERNEL block of `source`, finds its functions and binds them to the UDOP.
/// Gives nothing if it reported an error.
std::optional<Kernel> read_kernel(const AnnotationBlock& block, const Source& source, const Udop& udop,
                                  SourceFiles& files, Diagnostics& diagnostics);

/// The @cuda kernel that one marked OFFLOAD also yields.
Kernel twin_of(Kernel kernel);

}  // namespace udop
