#pragma once

#include <optional>
#include <vector>

#include "model/graph/draft.hpp"

namespace udop {

/// The extents that are not a number.
inline constexpr long open_extent = -1;  ///< Each token has its own.
inline constexpr long unknown_extent = -2;

/// Passes element types, and the ranks of nodes that take any, along the links until nothing changes.
/// It only learns: `check_links` reports what disagrees.
void infer_types(Draft& draft);

/// Gives a TYPE its value, and so those that follow from it. Returns false if it had one already.
bool fix_type(NodeDraft& node, const std::string& variable, ElementType type);

/// Passes extents along the links. A dimension is open if it differs from token to token.
Extents infer_extents(const Draft& draft);

/// The element type of one of the node's ports, if it is known.
std::optional<ElementType> type_of(const PortDeclaration& port, const NodeDraft& node);

/// The dimension that the axis is the bare name of, or `none`.
int carried_dimension(const AxisDeclaration& axis, const Udop& udop);

bool carries(const PortDeclaration& port, std::string_view dimension);
/// Whether any input carries the dimension.
bool has_input(const Udop& udop, int dimension);

/// The expression with the node's parameters replaced by their values. Dimensions stay.
Expression over_dimensions(const Expression& expression, const Draft& draft, int node);

/// Evaluates an expression over a node's parameters and dimensions. Throws Error, also if it is negative.
long extent_of(const Expression& expression, const Draft& draft, int node, const Extents& extents);

/// The extent of each axis, where a faulty one is unknown.
std::vector<long> shape_of(const PortDeclaration& port, const Draft& draft, int node, const Extents& extents);

/// The links that end at each node.
std::vector<std::vector<int>> links_into(const Dataflow& flow);

}  // namespace udop
