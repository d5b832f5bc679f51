#pragma once

#include <filesystem>
#include <map>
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

/// What a kernel's object is made from.
struct KernelSources {
    std::map<std::string, std::string> files;  ///< The hash of each that is not the system's, by its path.
    std::string build_hash;                    ///< Of all files, the command and the compiler.
};

/// One for each use. It compiles the kernels that are not in the cache yet.
std::vector<KernelSources> kernel_sources(const Application& app, const std::vector<KernelUse>& uses,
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
