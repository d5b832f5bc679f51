#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/element_type.hpp"
#include "base/expression.hpp"

namespace udop {

struct ParameterType {
    /// `any` is for a graph's own parameters, which declare no type.
    enum class Kind { any, number, boolean, string, path };
    Kind kind = Kind::any;
    ElementType number = ElementType::int64;

    bool operator==(const ParameterType&) const = default;
};

/// A value that `--set` can name: a parameter of the graph, a subgraph or a node, or a count.
/// It keeps its formula, so that a change at launch reaches whatever depends on it.
struct Setting {
    std::string name;  ///< "sweeps", "step.rate", "smooth.rate", "smooth.loop.count".
    ParameterType type;
    Value value;                      ///< A path is absolute.
    std::string formula;              ///< Empty for a literal; else an expression, or text with `${name}`.
    std::map<std::string, int> uses;  ///< The earlier setting that each name in the formula stands for.
    std::filesystem::path folder;     ///< What a path made by the formula is relative to.
    std::string fixed_because;        ///< Why changing it needs a new compilation. Empty if it does not.
};

/// One `--set NAME=VALUE`.
struct Assignment {
    std::string name;
    std::string value;
};

/// Applies `launch.sh --set` and evaluates the formulas again. Paths are relative to `working_folder`.
/// Throws Error on an unknown name, a value of the wrong type, or a change to a fixed setting.
void apply_assignments(std::vector<Setting>& settings, const std::vector<Assignment>& assignments,
                       const std::filesystem::path& working_folder);

}  // namespace udop
