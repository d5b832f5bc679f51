#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/program.hpp"
#include "runtime/input.hpp"

namespace udop {

/// The shapes that follow from a node's extents.
struct Shapes {
    std::vector<Point> inputs;
    std::vector<Point> outputs;
};

/// Which token a node is to work on, and which iterations of its loop it is to make.
struct Moment {
    long firing = 0;
    long iteration = 0;
    long steps = 1;
};

/// One firing of a node, as all its hosts know it.
struct Firing {
    long index = 0;
    long iteration = 0;
    long steps = 1;
    std::string label;
    std::vector<long> extents;  ///< Of the node's dimensions; -1 where not yet known.
    std::vector<InputPtr> inputs;
    Shapes shapes;
};

/// Sets the extents that the node fixes or its inputs carry. The first input to carry one wins.
void bind_extents(const Node& node, Firing& firing);

/// Throws Error if a dimension has no extent, or an axis a negative one.
Shapes resolve_shapes(const Node& node, const std::vector<long>& extents);

/// Throws Error if an input does not have the shape that the others imply.
void check_inputs(const Node& node, const Firing& firing);

/// Throws Error if the kernel would be called on a share that breaks its REQUIRE.
void check_shares(const Dataflow& flow, const Node& node, const Stage& stage,
                  const std::vector<long>& extents);

/// The shape of a delay's initial token. Throws Error if the extents do not settle it.
Point initial_shape(const Node& node, int input, const std::vector<long>& extents);

/// "node 'a' failed in firing 3: <cause>", with the iteration if the node is in a loop.
Error failure_in(const Node& node, const Firing& firing, std::string_view cause);

}  // namespace udop
