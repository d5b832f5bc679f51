#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "base/dataflow.hpp"
#include "udop/call.h"

namespace udop {

/// The points of the port's token that the call is for: a worker's share, or all of them.
Box box_of_call(const udop_call& call, const Node& node, const Port& port, const Point& shape);

/// Visits the box in stretches that are contiguous both in the array and in a row-major file of `shape`.
/// `offset` is in bytes from that file's first element.
void for_each_run(const udop_array& array, ElementType type, const Point& shape, const Box& box,
                  const std::function<void(long offset, std::span<std::byte> bytes)>& visit);

}  // namespace udop
