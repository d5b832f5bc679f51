#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/element_type.hpp"
#include "base/expression.hpp"

namespace udop {

struct ParameterType {
    /// `any` is for a graph's own parameters, which declare no type: a formula's result stays as it is.
    enum class Kind { any, number, boolean, string, path };
    Kind kind = Kind::any;
    ElementType number = ElementType::int64;
    std::optional<std::int64_t> least;  ///< For counts, which an element type alone cannot bound.

    [[nodiscard]] bool is_text() const { return kind == Kind::string || kind == Kind::path; }
    bool operator==(const ParameterType&) const = default;
};

/// A value that `--set` can name: a parameter of the graph, a subgraph or a node, or a count.
/// It keeps its formula, so that a change at launch reaches whatever depends on it. A graph's parameter
/// that is used both as text and as a number has two settings of one name.
struct Setting {
    std::string name;  ///< "sweeps", "step.rate", "smooth.rate", "smooth.loop.count".
    ParameterType type;
    Value value;                      ///< A path is absolute.
    std::string formula;              ///< Empty for a literal; else an expression, or text with `${name}`.
    std::map<std::string, int> uses;  ///< The earlier setting that each name in the formula stands for.
    std::filesystem::path folder;     ///< What a path that starts with this text is relative to.
    std::string fixed_because;        ///< Why changing it needs a new compilation. Empty if it does not.
};

/// One `--set NAME=VALUE`.
struct Assignment {
    std::string name;
    std::string value;
};

/// The value as the type holds it: a real is a double, also where it was written as 1.
/// Throws Error if it is of another kind or out of range.
Value convert(const Value& value, const ParameterType& type);

/// Replaces each `${name}` by its value, and `$${` by `${`. Throws Error.
std::string interpolate(std::string_view text, const Lookup& lookup);

/// The names in `${…}`, in order. Throws Error.
std::vector<std::string> interpolated_names(std::string_view text);

/// The names in a formula for this type: those in `${…}` and, unless it is text, those of the expression.
/// Throws Error.
std::vector<std::string> formula_names(std::string_view formula, const ParameterType& type);

/// The setting's converted value, from its formula if it has one. A path is relative to the folder of
/// whichever setting wrote its first character. Throws Error.
Value evaluate(const Setting& setting, const std::vector<Setting>& earlier);

/// Applies `launch.sh --set` and evaluates the formulas again. Paths are relative to `working_folder`.
/// Throws Error on an unknown name, a value of the wrong type, or a change to a fixed setting.
void apply_assignments(std::vector<Setting>& settings, const std::vector<Assignment>& assignments,
                       const std::filesystem::path& working_folder);

}  // namespace udop
