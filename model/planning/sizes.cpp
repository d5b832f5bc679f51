#include "model/planning/sizes.hpp"

#include <cmath>

namespace udop {
namespace {

constexpr long unknown = -1;

/// Gives the unknown extents equal values, which together make an array of middling size.
Point with_guesses(Point extents) {
    constexpr double guessed_points = 1 << 16;
    const auto unknowns = static_cast<double>(std::ranges::count(extents, unknown));
    for (int axis = 0; axis < extents.rank(); axis++)
        if (extents[axis] == unknown) extents[axis] = std::lround(std::pow(guessed_points, 1 / unknowns));
    return extents;
}

Point partial_shape(const Port& port, const Node& node) {
    const std::vector<long> extents = fixed_extents(node);
    Point shape;
    for (const Axis& axis : port.axes) {
        const std::optional<Value> extent = evaluate_over(axis.extent, node, extents);
        shape.push_back(extent ? as_integer(*extent) : unknown);
    }
    return shape;
}

double bytes_of(const Point& shape, ElementType type) {
    auto bytes = static_cast<double>(size_of(type));
    for (const long extent : shape) bytes *= static_cast<double>(std::max(extent, 0L));
    return bytes;
}

}  // namespace

Point likely_shape(const Port& port, const Node& node) { return with_guesses(partial_shape(port, node)); }

Point likely_split_extents(const Node& node) {
    return with_guesses(split_extents(node, fixed_extents(node)));
}

double likely_bytes(const Port& port, const Node& node) {
    return bytes_of(likely_shape(port, node), port.type);
}

double known_bytes(const Port& port, const Node& node) {
    return bytes_of(partial_shape(port, node), port.type);
}

double known_share_bytes(const Port& port, const Node& node, const Point& parts) {
    double bytes = known_bytes(port, node);
    for (const Axis& axis : port.axes)
        if (axis.split_axis != none && parts.rank() > 0) bytes /= static_cast<double>(parts[axis.split_axis]);
    return bytes;
}

double known_share_bytes(const std::vector<Port>& ports, const Node& node, const Point& parts) {
    double bytes = 0;
    for (const Port& port : ports) bytes += known_share_bytes(port, node, parts);
    return bytes;
}

}  // namespace udop
