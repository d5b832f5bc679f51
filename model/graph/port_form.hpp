#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/graph/inference.hpp"

namespace udop {

/// What is known of the arrays at one port.
struct PortForm {
    std::vector<ElementType> types;  ///< Those that it may still get.
    bool any_shape = false;
    std::vector<long> shape;        ///< Negative where it is not a number.
    std::vector<std::string> axes;  ///< As declared.

    bool operator==(const PortForm&) const = default;
};

/// By the declaration alone.
PortForm declared_form(const PortDeclaration& port, const Udop& udop);
/// Of the input that a parameter may become.
PortForm declared_form(const ParameterDeclaration& parameter, const Udop& udop);
/// With all that the node's parameters and edges have told.
PortForm inferred_form(const PortDeclaration& port, const Draft& draft, int node, const Extents& extents);

/// "float[512][W]": numbers where they are known.
std::string describe(const PortForm& form);

/// The first respect in which no array can have both forms.
struct Misfit {
    enum class Kind { type, rank, extent };
    Kind kind;
    std::size_t axis = 0;
};
std::optional<Misfit> find_misfit(const PortForm& given, const PortForm& taken);

}  // namespace udop
