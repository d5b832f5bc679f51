#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codegen/kernel_use.hpp"
#include "codegen/project.hpp"
#include "model/application.hpp"
#include "model/plan.hpp"
#include "toolchain/toolchain.hpp"

// Everything here goes through the build cache, compiles in parallel, and is cheap when nothing changed.
// A failure throws Error, with the compiler's own messages about every kernel that did not compile.
namespace udop {

/// For each use, a hash of the kernel's sources, the headers they include, its flags and its compiler.
/// It compiles the kernels that are not in the cache yet.
std::vector<std::string> kernel_keys(const Application& app, const std::vector<KernelUse>& uses,
                                     const Toolchain& toolchain);

/// Builds, in the empty `folder`, one program for one host that holds all these uses, and returns its path.
/// Its command line is that of `main`. It links CUDA only if one of the kernels needs it.
std::filesystem::path build_program(const Application& app, const std::vector<KernelUse>& uses,
                                    const Toolchain& toolchain, const std::filesystem::path& folder,
                                    const MainFunction& main = {});

/// The files of an output folder, but for plan.json. What is made comes after what it is made from.
std::vector<ProjectFile> build_application(const Application& app, const Plan& plan,
                                           const Toolchain& toolchain);

}  // namespace udop
