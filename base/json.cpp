#include "base/json.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace udop {
namespace {

void expect(const Json& json, Json::Kind kind) {
    if (json.kind() == kind) return;
    std::string message = "expected ";
    message.append(describe(kind)).append(", but found ").append(describe(json.kind()));
    throw TextError(message, json.span().offset);
}

bool have_same_members(const Json::Object& a, const Json::Object& b) {
    if (a.size() != b.size()) return false;
    const auto by_key = [](const Json::Object& members) {
        std::vector<const Json::Member*> sorted;
        for (const Json::Member& member : members) sorted.push_back(&member);
        std::ranges::sort(sorted, {}, &Json::Member::key);
        return sorted;
    };
    return std::ranges::equal(by_key(a), by_key(b), [](const Json::Member* x, const Json::Member* y) {
        return x->key == y->key && x->value == y->value;
    });
}

}  // namespace

// Not inline, because Member is incomplete inside the class.
Json::Json(bool value) : value_(value) {}
Json::Json(int value) : value_(std::int64_t{value}) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(Array value) : value_(std::move(value)) {}
Json::Json(Object value) : value_(std::move(value)) {}

bool Json::boolean() const {
    expect(*this, Kind::boolean);
    return std::get<bool>(value_);
}

std::int64_t Json::integer() const {
    expect(*this, Kind::integer);
    return std::get<std::int64_t>(value_);
}

double Json::real() const {
    if (kind() == Kind::integer) return static_cast<double>(integer());
    expect(*this, Kind::real);
    return std::get<double>(value_);
}

const std::string& Json::string() const {
    expect(*this, Kind::string);
    return std::get<std::string>(value_);
}

const Json::Array& Json::array() const {
    expect(*this, Kind::array);
    return std::get<Array>(value_);
}

const Json::Object& Json::object() const {
    expect(*this, Kind::object);
    return std::get<Object>(value_);
}

Json::Array& Json::array() {
    expect(*this, Kind::array);
    return std::get<Array>(value_);
}

Json::Object& Json::object() {
    expect(*this, Kind::object);
    return std::get<Object>(value_);
}

const Json* Json::find(std::string_view key) const {
    const auto found = std::ranges::find(object(), key, &Member::key);
    return found == object().end() ? nullptr : &found->value;
}

const Json& Json::at(std::string_view key) const {
    if (const Json* found = find(key)) return *found;
    throw TextError(std::string("the key \"").append(key).append("\" is missing"), span_.offset);
}

void Json::set(std::string_view key, Json value) {
    if (kind() == Kind::null) value_ = Object{};
    Object& members = object();
    const auto found = std::ranges::find(members, key, &Member::key);
    if (found == members.end())
        members.push_back({std::string(key), std::move(value)});
    else
        found->value = std::move(value);
}

bool Json::operator==(const Json& other) const {
    if (kind() != other.kind()) return false;
    // clang-format off
    switch (kind()) {
        case Kind::null: break;
        case Kind::boolean: return boolean() == other.boolean();
        case Kind::integer: return integer() == other.integer();
        case Kind::real: return real() == other.real();
        case Kind::string: return string() == other.string();
        case Kind::array: return array() == other.array();
        case Kind::object: return have_same_members(object(), other.object());
    }
    // clang-format on
    return true;
}

std::string_view describe(Json::Kind kind) {
    constexpr std::array<std::string_view, 7> names = {"null",     "true or false", "an integer", "a number",
                                                       "a string", "a list",        "an object"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace udop
