#pragma once

#include <vector>

#include "base/json.hpp"

namespace udop::editor::rewriting {

inline bool is_object(const Json& json) { return json.kind() == Json::Kind::object; }
inline bool is_container(const Json& json) { return json.kind() == Json::Kind::array || is_object(json); }

/// The number of members or elements.
inline std::size_t count_of(const Json& container) {
    return is_object(container) ? container.object().size() : container.array().size();
}

inline const Json& value_of(const Json& container, std::size_t index) {
    return is_object(container) ? container.object()[index].value : container.array()[index];
}

/// Equal, with the members in the same order. Unlike ==, it takes linear time.
bool same(const Json& a, const Json& b);

constexpr std::size_t no_origin = static_cast<std::size_t>(-1);

/// For each item of `wanted`, the index of the item of `old` that became it, or `no_origin`.
/// Both are lists, or both are objects.
std::vector<std::size_t> find_origins(const Json& old, const Json& wanted);

}  // namespace udop::editor::rewriting
