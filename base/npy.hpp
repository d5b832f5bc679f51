#pragma once

#include <filesystem>
#include <string>

#include "base/box.hpp"
#include "base/element_type.hpp"

namespace udop {

/// What a NumPy .npy file says about its array.
struct NpyHeader {
    ElementType type = ElementType::float32;
    Point shape;
    bool fortran_order = false;
    bool byte_swapped = false;
    long data_offset = 0;
};

/// Reads format versions 1 to 3. Throws Error, also if the file is shorter than its array.
NpyHeader read_npy_header(const std::filesystem::path& path);

/// The bytes that precede a row-major array. Their number does not depend on the first extent,
/// so a stream's header can be rewritten once its length is known.
std::string make_npy_header(ElementType type, const Point& shape);

/// Where an interrupted run puts what it would have written to `path`: NAME.partial.npy.
std::filesystem::path partial_npy_path(std::filesystem::path path);

}  // namespace udop
