#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

// A file being edited may hold anything anywhere. Reading takes a value of the wrong kind as absent, and
// writing refuses to destroy one.
namespace udop::editor {

using KeyPath = std::vector<std::string>;

inline bool is_null(const Json& value) { return value.kind() == Json::Kind::null; }
inline bool is_text(const Json& value) { return value.kind() == Json::Kind::string; }

/// Null if there is none.
const Json& get(const Json& object, std::string_view key);
const Json& get_at(const Json& object, const KeyPath& path);
Json* find_member(Json& object, std::string_view key);
bool has(const Json& object, std::string_view key);

std::span<const Json::Member> members(const Json& value);
std::span<Json::Member> members(Json* value);
/// A list's elements, or else the value alone, since files may write a list of one either way.
std::span<const Json> elements(const Json& value);
std::span<Json> elements(Json* value);
Json::Array copy_of_list(const Json& value);

/// Empty unless it is a string.
std::string text_of(const Json& value);
/// As a field shows it: a string without quotes, null as nothing.
std::string shown(const Json& value);
/// The number, `true` or `false` that the text spells, null for none, and otherwise the text as a string.
Json typed(std::string_view text);

/// Each makes the member if it is absent, and throws Error if it is of another kind.
Json& object_in(Json& object, std::string_view key);
Json::Array& list_in(Json& object, std::string_view key);

void erase(Json& object, std::string_view key);
/// Null removes the member, and the objects on the path that this leaves empty.
void assign(Json& object, std::span<const std::string> path, Json value);
/// Keeps its place among the members.
void rename_member(Json* object, std::string_view from, const std::string& to);
/// `wish`, or it with a number, such that the object has no such member.
std::string fresh_key(const Json& object, const std::string& wish);

}  // namespace udop::editor
