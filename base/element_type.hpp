#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace udop {

enum class ElementType {
    character,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
    float32,
    float64,
    complex64,
    complex128,
};

/// Reads a type as annotations spell it. `int` is another name for `int32`.
std::optional<ElementType> parse_element_type(std::string_view name);
/// The spelling in annotations: "char", "int64", "float", "double", "complex64".
std::string_view to_string(ElementType type);
std::size_t size_of(ElementType type);
bool is_integer(ElementType type);
bool is_complex(ElementType type);

/// Calls `visitor` with a zero of the C++ type that stands for `type`.
template <class Visitor>
decltype(auto) visit_element(ElementType type, Visitor&& visitor) {
    // clang-format off
    switch (type) {
        case ElementType::character: return visitor(char{});
        case ElementType::int8: return visitor(std::int8_t{});
        case ElementType::int16: return visitor(std::int16_t{});
        case ElementType::int32: return visitor(std::int32_t{});
        case ElementType::int64: return visitor(std::int64_t{});
        case ElementType::uint8: return visitor(std::uint8_t{});
        case ElementType::uint16: return visitor(std::uint16_t{});
        case ElementType::uint32: return visitor(std::uint32_t{});
        case ElementType::uint64: return visitor(std::uint64_t{});
        case ElementType::float32: return visitor(float{});
        case ElementType::float64: return visitor(double{});
        case ElementType::complex64: return visitor(std::complex<float>{});
        case ElementType::complex128: return visitor(std::complex<double>{});
    }
    // clang-format on
    throw std::logic_error("unknown element type");
}

}  // namespace udop
