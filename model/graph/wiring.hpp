#pragma once

#include "model/graph/face.hpp"
#include "model/graph/instance.hpp"

namespace udop {

/// Adds the links for a graph's edges, and reports the inputs that have no edge or two. `members` has the face
/// of each node of the graph, and `loop` is the innermost one around it. Gives the graph's own ports.
Face wire(Draft& draft, const Instance& instance, std::vector<Face> members, int loop,
          const Evaluator& evaluator);

/// Adds a link like `link` for each pair of ports behind the two.
void add_links(Draft& draft, const Face::Port& output, const Face::Port& input, Link link,
               const LinkOrigin& origin);

}  // namespace udop
