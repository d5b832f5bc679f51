#pragma once

#include <string>

#include "model/library/kernel.hpp"

namespace udop {

/// An OpenCL kernel as its driver gets it on a host that may have none of the user's files.
struct OpenClSource {
    std::string text;     ///< Its file, with the files that that includes written out, and `#line` marks.
    std::string options;  ///< Its FLAGS, without the folders to include from.
};

/// Throws Error.
OpenClSource opencl_source(const Kernel& kernel);

}  // namespace udop
