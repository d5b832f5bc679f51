#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace udop {

/// A run of bytes in the text that a value was read from.
struct Span {
    std::size_t offset = 0;
    std::size_t length = 0;
};

/// A JSON value that keeps its members' order and its place in the text. The runtime may use no library,
/// and diagnostics need the place of every key and value, which Debian's JSON libraries drop.
class Json {
public:
    struct Member;
    using Array = std::vector<Json>;
    using Object = std::vector<Member>;
    enum class Kind { null, boolean, integer, real, string, array, object };

    Json() = default;
    Json(bool value);
    Json(int value);
    Json(std::int64_t value);
    Json(double value);
    Json(const char* value);
    Json(std::string_view value);
    Json(std::string value);
    Json(Array value);
    Json(Object value);

    /// Also takes comments and trailing commas. Throws TextError, for a repeated key too.
    static Json parse(std::string_view text);
    /// Indented text that ends in a newline. Short arrays and objects stay on one line.
    /// JSON has no infinity or NaN, so those become null.
    [[nodiscard]] std::string dump() const;

    [[nodiscard]] Kind kind() const { return static_cast<Kind>(value_.index()); }
    [[nodiscard]] Span span() const { return span_; }
    void set_span(Span span) { span_ = span; }

    /// Each throws TextError if the value is of another kind. `real` takes an integer too.
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] double real() const;
    [[nodiscard]] const std::string& string() const;
    [[nodiscard]] const Array& array() const;
    [[nodiscard]] const Object& object() const;
    Array& array();
    Object& object();

    /// An object's member, or null.
    [[nodiscard]] const Json* find(std::string_view key) const;
    /// An object's member. Throws TextError if there is none.
    [[nodiscard]] const Json& at(std::string_view key) const;
    /// Replaces or appends an object's member. Null becomes an object first.
    void set(std::string_view key, Json value);

    /// Compares values, not places or the order of members. 1 differs from 1.0.
    bool operator==(const Json& other) const;

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> value_;
    Span span_;
};

struct Json::Member {
    std::string key;
    Json value;
    Span key_span;
};

/// "a number", "a list": for messages.
std::string_view describe(Json::Kind kind);

}  // namespace udop
