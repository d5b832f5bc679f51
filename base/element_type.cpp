#include "base/element_type.hpp"

#include <algorithm>
#include <array>

namespace udop {
namespace {

// In the order of the enumeration.
constexpr std::array<std::string_view, 13> names = {"char",   "int8",      "int16",     "int32",  "int64",
                                                    "uint8",  "uint16",    "uint32",    "uint64", "float",
                                                    "double", "complex64", "complex128"};

}  // namespace

std::optional<ElementType> parse_element_type(std::string_view name) {
    if (name == "int") return ElementType::int32;
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<ElementType>(found - names.begin());
}

std::string_view to_string(ElementType type) { return names.at(static_cast<std::size_t>(type)); }

std::size_t size_of(ElementType type) {
    return visit_element(type, [](auto zero) { return sizeof zero; });
}

bool is_integer(ElementType type) { return type <= ElementType::uint64; }

bool is_complex(ElementType type) { return type >= ElementType::complex64; }

}  // namespace udop
