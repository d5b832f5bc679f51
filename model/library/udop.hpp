#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/dataflow.hpp"
#include "model/diagnostic.hpp"

namespace udop {

struct HaloDeclaration {
    Expression width;  ///< Over parameters.
    Boundary boundary = Boundary::closed;
};

struct AxisDeclaration {
    Expression extent;      ///< Over dimensions and integer parameters.
    int split_axis = none;  ///< The index in `Udop::split` that it is cut along.
    std::optional<Scale> scale;
    std::optional<HaloDeclaration> halo;
};

struct PortDeclaration {
    std::string name;
    Place place;
    std::optional<ElementType> type;  ///< Nothing where `type_variable` names a TYPE.
    std::string type_variable;
    std::vector<AxisDeclaration> axes;
    bool any_shape = false;  ///< Its rank is still open: the UDOP is built in, or the port has a pack.
    /// Where the pack stands among the axes. It is one of them while its rank is open.
    int pack_axis = none;
    int border = none;  ///< An index in `Udop::inputs`.
    std::optional<Reduction> reduction;
};

struct ParameterDeclaration {
    enum class Use {
        value,
        wirable,  ///< `+ double rate = 1`: an edge may feed it a scalar instead.
        formula,  ///< `PARAM formula f`: each name in its text is an operand.
        operand,  ///< An edge may feed it a scalar or an array instead.
    };

    std::string name;
    Place place;
    ParameterType type;
    std::optional<Value> default_value;  ///< A path is absolute.
    Use use = Use::value;

    [[nodiscard]] bool takes_edge() const { return use == Use::wirable || use == Use::operand; }
};

struct TypeVariable {
    /// `real(T)`.
    struct Derivation {
        std::string rule;
        std::string source;
    };

    std::string name;
    std::vector<ElementType> choices;
    std::optional<ElementType> fallback;  ///< For a TYPE that no input has.
    std::optional<Derivation> derivation;
};

/// `[shape...]`: a name that stands for any number of axes. Its dimensions come last, also in SPLIT.
struct Pack {
    std::string name;
    int first_dimension = 0;
    int first_split = none;
    int least_rank = 0;
    int most_rank = max_rank;
    std::optional<int> default_rank;
    std::optional<int> rank;  ///< A node's. Without it, `name` is one dimension that stands for all.

    [[nodiscard]] std::string dimension(int axis) const { return name + std::to_string(axis); }
    [[nodiscard]] std::string rank_name() const { return name + "_rank"; }
    /// How many of its axes are split: the first that SPLIT has room for.
    [[nodiscard]] int split_rank() const {
        return first_split == none ? 0 : std::min(rank.value(), max_split_rank - first_split);
    }
};

/// An abstract operator: one `/// UDOP` block, checked.
struct Udop {
    std::string name;
    Place place;
    std::string description;
    std::string category;
    std::optional<Builtin> builtin;
    std::vector<PortDeclaration> inputs;
    std::vector<PortDeclaration> outputs;
    std::vector<ParameterDeclaration> parameters;
    std::vector<TypeVariable> types;
    /// The names in port shapes, in order of first use. An integer parameter is among them only where an axis
    /// is its bare name.
    std::vector<std::string> dimensions;
    std::vector<int> split;  ///< Indices in `dimensions`.
    bool pure = false;       ///< Set by SPLIT too.
    bool stream = false;
    bool effects = false;
    std::optional<Expression> flops;
    std::optional<Pack> pack;
    std::optional<Expression> formula;  ///< A node's, once its operands are among the parameters.

    /// Its `PARAM formula`, or null.
    [[nodiscard]] const ParameterDeclaration* formula_parameter() const {
        const auto found =
            std::ranges::find(parameters, ParameterDeclaration::Use::formula, &ParameterDeclaration::use);
        return found == parameters.end() ? nullptr : &*found;
    }
};

}  // namespace udop
