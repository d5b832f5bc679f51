#pragma once

#include "model/graph/face.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// What a node's `loop` key is read against.
struct LoopSite {
    int loop = none;
    Face& body;
    ScopeId scope = 0;                  ///< Of the graph that the node is in.
    std::optional<ScopeId> body_scope;  ///< A subgraph's own.
};

/// Starts a loop at the next node. Gives its index.
int open_loop(Draft& draft, const std::string& name, int parent);

/// Ends the loop after the last node, and gives it its count, its carries and its `until`.
void close_loop(Draft& draft, const LoopEntry& entry, const LoopSite& site, const Evaluator& evaluator);

/// Reports the nodes that cannot fire exactly once in each iteration of a loop around them.
void check_loop_bodies(const Draft& draft, Diagnostics& diagnostics);

/// Reports an `until` that tests a port which is no real scalar. The ports must have been inferred.
void check_untils(const Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
