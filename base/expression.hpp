#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace udop {

using Value = std::variant<std::int64_t, double, bool, std::string>;

/// Each throws Error if the value is of another kind. A double that is a whole number is an integer too.
std::int64_t as_integer(const Value& value);
double as_real(const Value& value);
bool as_bool(const Value& value);
/// As `${name}` shows it: text as it is, a double in the fewest digits that read back the same.
std::string to_string(const Value& value);

/// Gives a name's value, or nothing if it has none.
using Lookup = std::function<std::optional<Value>(std::string_view)>;

/// Arithmetic, comparisons and logic over names, as in C. `/` and `%` on integers round down.
/// Functions: min max abs floor ceil round trunc pow sqrt cbrt exp log log2 log10 sin cos tan atan.
/// Literals include true, false, inf, nan and quoted text. A name may contain dots.
/// It is immutable, and cheap to copy.
class Expression {
public:
    /// The integer 0.
    Expression();
    explicit Expression(std::int64_t number);
    /// Throws TextError.
    static Expression parse(std::string_view text);

    /// Throws TextError on an unknown name, a division by zero or an overflow.
    [[nodiscard]] Value evaluate(const Lookup& lookup) const;
    /// Replaces the names that `lookup` knows by their values.
    [[nodiscard]] Expression substitute(const Lookup& lookup) const;

    /// Each name once, in order of first use.
    [[nodiscard]] std::vector<std::string> names() const;
    /// The name, if the whole expression is one bare name.
    [[nodiscard]] std::optional<std::string_view> as_name() const;
    /// Text that parses back to the same expression, spaced and bracketed one way: `N/2+1 >= 32`.
    [[nodiscard]] const std::string& text() const;

    bool operator==(const Expression& other) const { return text() == other.text(); }

private:
    struct Tree;
    explicit Expression(std::shared_ptr<const Tree> tree) : tree_(std::move(tree)) {}

    std::shared_ptr<const Tree> tree_;
};

}  // namespace udop
