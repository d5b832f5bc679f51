#pragma once

#include <algorithm>
#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"

// Maps plain structs to JSON and back from one list of their fields, so the two ways cannot drift apart.
namespace udop::schema {

/// Gives `static Json encode(const T&)` and `static T decode(const Json&)`, which throws TextError.
template <class T>
struct Codec;

/// Specialise for a struct, as a std::tuple of a Field for each member.
template <class T>
inline constexpr std::nullptr_t fields = nullptr;

/// Specialise for an enumeration, as a std::array of its names in order.
template <class T>
inline constexpr std::nullptr_t names = nullptr;

template <class Struct, class Type>
struct Field {
    constexpr Field(std::string_view name, Type Struct::*pointer) : key(name), member(pointer) {}

    std::string_view key;
    Type Struct::*member;
};

template <class T>
Json encode(const T& value) {
    return Codec<T>::encode(value);
}

template <class T>
T decode(const Json& json) {
    return Codec<T>::decode(json);
}

template <class T, auto Read>
struct ScalarCodec {
    static Json encode(const T& value) { return value; }
    static T decode(const Json& json) { return (json.*Read)(); }
};

template <>
struct Codec<bool> : ScalarCodec<bool, &Json::boolean> {};
template <>
struct Codec<double> : ScalarCodec<double, &Json::real> {};
template <>
struct Codec<std::string> : ScalarCodec<std::string, &Json::string> {};

template <std::signed_integral T>
struct Codec<T> {
    static Json encode(T value) { return std::int64_t{value}; }
    static T decode(const Json& json) {
        if (!std::in_range<T>(json.integer()))
            throw TextError("this number is too large", json.span().offset);
        return static_cast<T>(json.integer());
    }
};

template <class T>
    requires std::is_enum_v<T>
struct Codec<T> {
    static Json encode(T value) { return names<T>.at(static_cast<std::size_t>(value)); }
    static T decode(const Json& json) {
        const auto* found = std::ranges::find(names<T>, json.string());
        if (found == names<T>.end())
            throw TextError("unknown name \"" + json.string() + '"', json.span().offset);
        return static_cast<T>(found - names<T>.begin());
    }
};

template <class T>
struct Codec<std::optional<T>> {
    static Json encode(const std::optional<T>& value) { return value ? schema::encode(*value) : Json(); }
    static std::optional<T> decode(const Json& json) {
        if (json.kind() == Json::Kind::null) return std::nullopt;
        return schema::decode<T>(json);
    }
};

template <class T>
struct Codec<std::vector<T>> {
    static Json encode(const std::vector<T>& values) {
        Json::Array elements;
        for (const T& value : values) elements.push_back(schema::encode(value));
        return elements;
    }
    static std::vector<T> decode(const Json& json) {
        std::vector<T> values;
        for (const Json& element : json.array()) values.push_back(schema::decode<T>(element));
        return values;
    }
};

template <class T>
struct Codec<std::map<std::string, T>> {
    static Json encode(const std::map<std::string, T>& values) {
        Json::Object members;
        for (const auto& [key, value] : values) members.push_back({key, schema::encode(value)});
        return members;
    }
    static std::map<std::string, T> decode(const Json& json) {
        std::map<std::string, T> values;
        for (const Json::Member& member : json.object()) values[member.key] = schema::decode<T>(member.value);
        return values;
    }
};

/// Stands for a member of any type, to count the members of a struct.
struct AnyMember {
    template <class T>
    operator T() const;
};

template <class T, std::size_t... Listed>
constexpr bool has_unlisted_member(std::index_sequence<Listed...> /*listed*/) {
    return requires { T{(static_cast<void>(Listed), AnyMember{})..., AnyMember{}}; };
}

/// A struct is an object, without the members that have their default value.
template <class T>
    requires(!std::is_null_pointer_v<decltype(fields<T>)>)
struct Codec<T> {
    static_assert(!has_unlisted_member<T>(std::make_index_sequence<std::tuple_size_v<decltype(fields<T>)>>()),
                  "this struct has a member that its schema::fields does not list");

    static Json encode(const T& value) {
        const T defaults{};
        Json json = Json::Object{};
        const auto write = [&](const auto& field) {
            Json member = schema::encode(value.*field.member);
            if (member != schema::encode(defaults.*field.member)) json.set(field.key, std::move(member));
        };
        std::apply([&](const auto&... field) { (write(field), ...); }, fields<T>);
        return json;
    }

    static T decode(const Json& json) {
        T value{};
        for (const Json::Member& member : json.object()) {
            const auto read = [&]<class Type>(const Field<T, Type>& field) {
                if (field.key == member.key) value.*field.member = schema::decode<Type>(member.value);
                return field.key == member.key;
            };
            if (!std::apply([&](const auto&... field) { return (read(field) || ...); }, fields<T>))
                throw TextError("unknown key \"" + member.key + '"', member.key_span.offset);
        }
        return value;
    }
};

/// A struct as a whole file, which starts with the version of its format.
template <class T>
Json encode_document(const T& value, int version) {
    Json json = encode(value);
    json.object().insert(json.object().begin(), {"version", version});
    return json;
}

template <class T>
T decode_document(Json json, int version) {
    if (const Json& found = json.at("version"); found.integer() != version)
        throw TextError("this file has version " + std::to_string(found.integer()) +
                            ", but this program reads version " + std::to_string(version),
                        found.span().offset);
    std::erase_if(json.object(), [](const Json::Member& member) { return member.key == "version"; });
    return decode<T>(json);
}

}  // namespace udop::schema
