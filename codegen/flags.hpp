#pragma once

#include <vector>

#include "codegen/project.hpp"
#include "codegen/tools.hpp"
#include "model/library/kernel.hpp"

namespace udop {

/// The variables that the words below refer to.
std::vector<Variable> build_variables(const BuildSettings& settings);

/// The compiler and the flags for one of the kernel's files, which is in `language`.
Words compile_words(const Kernel& kernel, Language language);

/// nvcc mangles quotes, commas and dollars in its arguments, so `compile_words` gives it none of the kernel's
/// include folders. This text, in an options file of gcc's, does.
std::string cuda_include_options(const Kernel& kernel);

/// What a program that holds the kernel needs on its link line, by its FLAGS and LINK.
Words link_words(const Kernel& kernel);

/// The pkg-config names in its LINK.
std::vector<std::string> packages_of(const Kernel& kernel);

/// The folders in which its LINK has libraries looked for.
std::vector<std::filesystem::path> library_folders(const Kernel& kernel);

/// Whether a program can find shared libraries there. The loader splits its list of folders at each colon.
bool loader_can_search(const std::filesystem::path& folder);

/// Whether its FLAGS ask for device code that must be linked.
bool needs_device_link(const Kernel& kernel);

/// The options with which a C or C++ kernel's file reads as it does when it is compiled.
Words preprocessor_words(const Kernel& kernel);

}  // namespace udop
