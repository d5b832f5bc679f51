#include "model/library/kernel.hpp"

#include <array>

namespace udop {

std::string_view to_string(Target target) {
    return std::array{"cpu", "cuda", "opencl"}.at(static_cast<int>(target));
}

std::string_view device_name(Target target) {
    return std::array{"a core", "a GPU", "an OpenCL device"}.at(static_cast<int>(target));
}

}  // namespace udop
