#include "runtime/pass_geometry.hpp"

namespace udop {

PassGeometry::PassGeometry(const Dataflow& flow, Pass pass,
                           const std::function<const Firing&(int node)>& firing_of,
                           const std::function<bool(PortRef)>& is_kept, bool reduces_each_iteration)
    : flow_(flow),
      pass_(std::move(pass)),
      reduces_each_iteration_(reduces_each_iteration),
      grid_(split_extents(node(0), firing_of(level(0).node).extents)) {
    for (int index = 0; index < level_count(); index++) {
        const Level& here = level(index);
        std::vector<LevelProduct>& products = products_.emplace_back();
        for (int port = 0; port < std::ssize(node(index).outputs); port++)
            products.push_back({.port = node(index).outputs[port],
                                .shape = firing_of(here.node).shapes.outputs[port],
                                .is_kept = is_in_last_iteration(index) && is_kept({here.node, port})});

        for (std::size_t input = 0; input < here.sources.size(); input++) {
            if (here.sources[input].is_outside()) continue;
            LevelProduct& read = products_[here.sources[input].level][here.sources[input].port];
            read.last_reader = index;
            for (std::size_t axis = 0; axis < read.port.axes.size(); axis++) {
                const Axis& wanted = node(index).inputs[input].axes[axis];
                if (wanted.halo == 0 || wanted.boundary == Boundary::closed || wraps(wanted.split_axis))
                    continue;
                read.port.axes[axis].halo = std::max(read.port.axes[axis].halo, wanted.halo);
                read.port.axes[axis].boundary = wanted.boundary;
            }
        }
    }
}

Box PassGeometry::grow(const Box& region, const Point& margin, const Point& overhang) const {
    if (region.empty()) return region;
    Box box = region;
    for (int axis = 0; axis < box.rank(); axis++) {
        box.begin[axis] -= margin[axis];
        box.end[axis] += margin[axis];
        if (wraps(axis)) continue;
        box.begin[axis] = std::max(box.begin[axis], -overhang[axis]);
        box.end[axis] = std::min(box.end[axis], grid_[axis] + overhang[axis]);
    }
    return box;
}

Box PassGeometry::domain(int level, const Box& region) const {
    return grow(region, pass_.levels[level].margin, Point::filled(region.rank(), 0));
}

Box PassGeometry::room(LevelPort output, const Box& region) const {
    const LevelProduct& made = product(output);
    const Box box = grow(region, level(output.level).margin, split_halo(node(output.level), made.port));
    return project(box, made.port, made.shape);
}

}  // namespace udop
