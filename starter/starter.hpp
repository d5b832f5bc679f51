#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codegen/project.hpp"
#include "model/library/library.hpp"
#include "starter/udop_form.hpp"

// What `udopc new` writes. `prefix` holds the templates.
namespace udop {

/// A small application that runs and verifies as it is. The CUDA one has C kernels too, so it needs no GPU.
std::vector<ProjectFile> starter_project(Language language, const std::filesystem::path& prefix);

/// A file with a new kernel for the component. It asks for every port and parameter, goes over its box, and
/// writes zeros. Throws Error if the UDOP can have no kernel in this language.
ProjectFile kernel_skeleton(const Component& component, Language language,
                            const std::filesystem::path& prefix);

/// A file that declares a new UDOP, and has such a kernel for it. Throws Error.
ProjectFile udop_skeleton(const UdopForm& form, Language language, const std::filesystem::path& prefix);

}  // namespace udop
