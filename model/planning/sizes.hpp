#pragma once

#include "base/dataflow.hpp"

// Sizes for planning. An extent that is fixed only at run time is guessed, except where memory is counted.
namespace udop {

Point likely_shape(const Port& port, const Node& node);
Point likely_split_extents(const Node& node);
double likely_bytes(const Port& port, const Node& node);

/// Zero if the shape is fixed only at run time.
double known_bytes(const Port& port, const Node& node);

/// The known bytes of the port that one worker holds, on average.
double known_share_bytes(const Port& port, const Node& node, const Point& parts);

/// The same, for all of these ports.
double known_share_bytes(const std::vector<Port>& ports, const Node& node, const Point& parts);

}  // namespace udop
