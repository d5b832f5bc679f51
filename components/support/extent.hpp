// How a SHAPE function sets a dimension.
#pragma once

#include <stdexcept>
#include <string>

namespace components {

// A dimension that the node's `params` fix comes with its value, and keeps it whatever SHAPE writes; an open one
// comes as -1. A kernel that went on with its own answer would overrun its output, so this throws if they differ.
// `source` is what the extent was found from, such as a file's path.
inline void set_extent(long* extent, long found, const char* name, const char* source) {
    if (*extent >= 0 && *extent != found)
        throw std::runtime_error(std::string(source) + " gives " + name + " = " + std::to_string(found) +
                                 ", but the node's params fix it at " + std::to_string(*extent));
    *extent = found;
}

}  // namespace components
