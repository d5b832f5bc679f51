#pragma once

#include <filesystem>
#include <string>

#include "opencl/calls.hpp"

namespace udop::opencl {

struct Source {
    std::string text;
    std::string options;
};

/// Throws Error with the compiler's messages, each starting with "file:line:column: ".
OwnedProgram build_program(cl_context context, cl_device_id device, const Source& source);

/// The same through a cache of binaries in `folder`, for a source that includes no file. A cache that is damaged
/// or cannot be written only costs time.
OwnedProgram build_cached(cl_context context, cl_device_id device, const Source& source,
                          const std::filesystem::path& folder);

/// Under the user's cache folder. Empty if there is none.
std::filesystem::path binary_cache_folder();

OwnedKernel make_kernel(cl_program program, const std::string& name);

}  // namespace udop::opencl
