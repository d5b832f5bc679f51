#pragma once

#include "profiler/probes.hpp"

namespace udop {

/// How many of the pattern's workers the host has a core, and if need be a GPU, for.
long seats_for(const Pattern& pattern, const Machine& machine);

/// Adds a few excerpts of the patterns that the probes do not time as they are. Only a PURE node with fixed
/// shapes can be cut out of its graph.
void add_excerpts(const Dataflow& flow, const Node& node, const std::vector<Pattern>& patterns,
                  const Machine& machine, std::vector<Probe>& probes);

/// The node as an excerpt runs it: with these split extents, in no loop.
Node cut_down(Node node, const Point& extents);

/// The bytes of the node's inputs and outputs.
double bytes_of(const Node& node);

/// The most bytes that the excerpts of one trial may have together.
double excerpt_budget(const Machine& machine);

/// Appends the node, after nodes without kernels that give each of its inputs a token of ones.
void add_isolated(Dataflow& flow, Node node);

}  // namespace udop
