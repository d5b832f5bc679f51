#include "editor/document/json_access.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"

namespace udop::editor {
namespace {

using Kind = Json::Kind;

Json& member_of_kind(Json& object, std::string_view key, const Json& empty) {
    if (is_null(get(object, key))) object.set(key, empty);
    Json& member = *find_member(object, key);
    if (member.kind() != empty.kind())
        throw Error(fmt::format("'{}' is {} in the file, but must be {}", key, describe(member.kind()),
                                describe(empty.kind())));
    return member;
}

}  // namespace

bool has(const Json& object, std::string_view key) {
    return object.kind() == Kind::object && object.find(key) != nullptr;
}

const Json& get(const Json& object, std::string_view key) {
    static const Json null;
    const Json* found = object.kind() == Kind::object ? object.find(key) : nullptr;
    return found != nullptr ? *found : null;
}

const Json& get_at(const Json& object, const KeyPath& path) {
    const Json* value = &object;
    for (const std::string& key : path) value = &get(*value, key);
    return *value;
}

Json* find_member(Json& object, std::string_view key) {
    const std::span<Json::Member> all = members(&object);
    const auto found = std::ranges::find(all, key, &Json::Member::key);
    return found == all.end() ? nullptr : &found->value;
}

std::span<const Json::Member> members(const Json& value) {
    return value.kind() == Kind::object ? value.object() : std::span<const Json::Member>();
}

std::span<Json::Member> members(Json* value) {
    return value != nullptr && value->kind() == Kind::object ? value->object() : std::span<Json::Member>();
}

std::span<const Json> elements(const Json& value) {
    return value.kind() == Kind::array ? value.array() : std::span(&value, is_null(value) ? 0 : 1);
}

std::span<Json> elements(Json* value) {
    if (value == nullptr || is_null(*value)) return {};
    return value->kind() == Kind::array ? value->array() : std::span(value, 1);
}

Json::Array copy_of_list(const Json& value) { return {elements(value).begin(), elements(value).end()}; }

std::string text_of(const Json& value) { return is_text(value) ? value.string() : ""; }

std::string shown(const Json& value) {
    if (is_text(value) || is_null(value)) return text_of(value);
    std::string text = value.dump();
    std::erase(text, '\n');
    return text;
}

Json typed(std::string_view text) {
    if (text.empty()) return {};
    try {
        Json value = Json::parse(text);
        if (value.kind() == Kind::boolean || value.kind() == Kind::integer || value.kind() == Kind::real)
            return value;
    } catch (const Error&) {
        // Then it is an expression.
    }
    return text;
}

Json& object_in(Json& object, std::string_view key) { return member_of_kind(object, key, Json::Object()); }

Json::Array& list_in(Json& object, std::string_view key) {
    return member_of_kind(object, key, Json::Array()).array();
}

void erase(Json& object, std::string_view key) {
    if (object.kind() == Kind::object)
        std::erase_if(object.object(), [&](const Json::Member& member) { return member.key == key; });
}

void assign(Json& object, std::span<const std::string> path, Json value) {
    const std::string& key = path.front();
    if (path.size() == 1) return is_null(value) ? erase(object, key) : object.set(key, std::move(value));
    if (is_null(value) && !has(object, key)) return;
    Json& inner = object_in(object, key);
    assign(inner, path.subspan(1), std::move(value));
    if (inner.object().empty()) erase(object, key);
}

void rename_member(Json* object, std::string_view from, const std::string& to) {
    for (Json::Member& member : members(object))
        if (member.key == from) member.key = to;
}

std::string fresh_key(const Json& object, const std::string& wish) {
    if (!has(object, wish)) return wish;
    const std::string stem = wish.substr(0, wish.find_last_not_of("0123456789") + 1);
    for (int number = 2;; number++)
        if (std::string key = stem + std::to_string(number); !has(object, key)) return key;
}

}  // namespace udop::editor
