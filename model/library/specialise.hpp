#pragma once

#include <string>
#include <vector>

#include "model/library/library.hpp"

// What a declaration leaves to each node. The result is a component like any other, so no later pass needs to know.
namespace udop {

/// Adds an operand for each name in the formula. Throws Error if a kernel could not compute it.
void give_formula(Udop& udop, const Expression& formula);

/// The input that a parameter becomes when an edge feeds it. It has a TYPE of its own.
PortDeclaration input_for(const ParameterDeclaration& parameter, const Udop& udop);
TypeVariable type_for(const ParameterDeclaration& parameter);
/// Whether the TYPE is such an input's, and so no name in the declaration.
bool is_implied(std::string_view type_variable);

/// Turns the named parameters into inputs, which follow the others.
void give_edges(Component& component, const std::vector<std::string>& parameters);

/// Gives the pack so many axes. The operands among `scalars` get none.
void give_rank(Udop& udop, int rank, const std::vector<std::string>& scalars = {});

}  // namespace udop
