#include "runtime/shipment.hpp"

#include "runtime/footprint.hpp"

namespace udop {
namespace {

// A thinner slab across the rows would waste most of each cache line and vector.
constexpr long shortest_row = 32;
// Below this, another launch and the wait for it cost more than the interior takes.
constexpr long fewest_points_on_gpu = 1L << 19;

/// The largest box that is left when one side of `box` is cut off, far enough to take `part` with it.
Box without(const Box& box, const Box& part) {
    Box best{box.begin, box.begin};
    for (int axis = 0; axis < box.rank(); axis++) {
        const long least = axis == box.rank() - 1 ? shortest_row : 0;
        Box after = box;
        after.begin[axis] = std::max(part.end[axis], box.begin[axis] + least);
        Box before = box;
        before.end[axis] = std::min(part.begin[axis], box.end[axis] - least);
        for (const Box& rest : {after, before})
            if (rest.volume() > best.volume()) best = rest;
    }
    return best;
}

}  // namespace

void Shipment::add(Ferry& ferry, const Token& token, const Node& node, const Port& output) {
    cargo_.emplace_back(&ferry, &token);
    for (const Box& box : ferry.cargo()) boxes_.push_back(split_box_of(box, node, output));
}

void Shipment::send() const {
    for (const auto& [ferry, token] : cargo_) ferry->cast_off(*token);
}

Box Shipment::interior_of(const Box& box, bool on_gpu) const {
    Box interior = box;
    for (const Box& wanted : boxes_)
        if (const Box part = intersect(wanted, interior); !part.empty()) interior = without(interior, part);
    const bool pays =
        2 * interior.volume() >= box.volume() && (!on_gpu || interior.volume() >= fewest_points_on_gpu);
    return interior == box || pays ? interior : Box{box.begin, box.begin};
}

}  // namespace udop
