#pragma once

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
    bool any_shape = false;  ///< Only on built-in UDOPs, which take any rank.
    int border = none;       ///< An index in `Udop::inputs`.
    std::optional<Reduction> reduction;
};

struct ParameterDeclaration {
    std::string name;
    Place place;
    ParameterType type;
    std::optional<Value> default_value;  ///< A path is absolute.
};

struct TypeVariable {
    std::string name;
    std::vector<ElementType> choices;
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
};

}  // namespace udop
