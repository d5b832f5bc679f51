#pragma once

#include <string>
#include <vector>

#include "model/graph/draft.hpp"

// Nodes whose UDOP leaves its ports open: to a formula, to the edges that feed it, or to the rank of their tokens.
// Nodes that close them alike share one component, and so one compiled kernel.
namespace udop {

/// Throws Error.
void give_formula(Draft& draft, int node, const Expression& formula);
void give_edges(Draft& draft, int node, const std::vector<std::string>& parameters);
/// Gives the pack the rank that the node's `params` or its UDOP's default say, if they do.
void take_own_rank(Draft& draft, int node);

/// Whether the UDOP has a pack whose rank is still unknown.
bool lacks_rank(const Udop& udop);

/// Takes the pack's rank from what feeds one input, if that tells it. Returns whether it did.
bool learn_rank(Draft& draft, PortRef input, const PortDeclaration& output);

/// Gives a formula's node its type and rank from the links into it, and returns whether it did. It waits for all
/// of them, unless `in_haste`: on a cycle, some follow from the node itself.
bool settle_formula(Draft& draft, int node, const std::vector<int>& links, bool in_haste);

}  // namespace udop
