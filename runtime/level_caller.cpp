#include "runtime/level_caller.hpp"

#include "runtime/boundary.hpp"
#include "runtime/footprint.hpp"
#include "runtime/reduction.hpp"

namespace udop {
namespace {

std::vector<BlockPtr> identities_of(const TeamPass& pass, int level) {
    std::vector<BlockPtr> blocks(pass.geometry.node(level).outputs.size());
    for (int output = 0; output < std::ssize(blocks); output++) {
        const auto& [port, shape, last_reader, is_kept] = pass.geometry.product({level, output});
        if (port.reduction) blocks[output] = identity_block(pass.memory, port.type, *port.reduction, shape);
    }
    return blocks;
}

}  // namespace

Partials start_partials(const TeamPass& pass) {
    Partials partials;
    for (int level = 0; level < pass.geometry.level_count(); level++)
        partials.push_back(pass.geometry.reduces(level) ? identities_of(pass, level)
                                                        : std::vector<BlockPtr>());
    return partials;
}

LevelCaller::LevelCaller(const TeamPass& pass, int worker)
    : pass_(pass), geometry_(pass.geometry), worker_(worker) {
    for (int level = 0; level < std::ssize(pass.teams); level++)
        discards_.push_back(identities_of(pass, level));
}

void LevelCaller::compute(int level, const Box& box, const LevelTargets& targets, const Box& counted) {
    if (box.empty()) return;
    // A kernel may use its coordinates, so a box past a periodic edge is computed as its image within the array.
    const Point& grid = geometry_.grid();
    Box periods = box;
    for (int axis = 0; axis < box.rank(); axis++) {
        periods.begin[axis] = divide_down(box.begin[axis], grid[axis]);
        periods.end[axis] = divide_up(box.end[axis], grid[axis]);
    }
    for_each_point(periods, [&](Point shift) {
        for (int axis = 0; axis < shift.rank(); axis++) shift[axis] *= grid[axis];
        compute_period(level, intersect(box, translate(Box::of_shape(grid), shift)), shift, targets, counted);
    });

    for (int output = 0; output < std::ssize(targets[level]); output++) {
        const LevelProduct& made = geometry_.product({level, output});
        if (made.last_reader != none)
            show_past_edges(*targets[level][output].block, project(box, made.port, made.shape), made.port,
                            made.shape);
    }
}

void LevelCaller::compute_period(int level, const Box& box, const Point& shift, const LevelTargets& targets,
                                 const Box& counted) {
    const Node& node = geometry_.node(level);
    const Shapes& shapes = pass_.firings[level].shapes;
    const Box inner = intersect(box, translate(inside_rim(node, geometry_.grid()), shift));
    KernelCaller& caller = pass_.team(level).members()[worker_].caller;
    shifted_.clear();
    for (int input = 0; input < std::ssize(node.inputs); input++)
        caller.set_input(input, seen_from(shift, source(level, input, targets), node.inputs[input]),
                         shapes.inputs[input]);

    bool reduces = false;
    for (int output = 0; output < std::ssize(node.outputs); output++) {
        const Port& port = node.outputs[output];
        const LevelTarget& target = targets[level][output];
        reduces |= port.reduction.has_value();
        if (port.reduction) continue;
        caller.set_output(output, seen_from(shift, *target.block, port), shapes.outputs[output]);
        if (port.border == none || target.has_rim || inner == box) continue;
        for (const Box& slab : subtract(box, inner))
            copy_box(source(level, port.border, targets), *target.block,
                     project(slab, port, shapes.outputs[output]));
    }

    const Point back = negate(shift);
    if (!reduces || !geometry_.reduces(level))
        return call(level, translate(inner, back), targets[level], false);
    call(level, translate(intersect(inner, counted), back), targets[level], true);
    if (counted.contains(inner)) return;
    for (const Box& slab : subtract(inner, counted))
        call(level, translate(slab, back), targets[level], false);
}

const Block& LevelCaller::source(int level, int input, const LevelTargets& targets) const {
    const LevelPort from = geometry_.level(level).sources[input];
    return from.is_outside() ? *pass_.inputs[geometry_.member(level)][input]
                             : *targets[from.level][from.port].block;
}

const Block& LevelCaller::seen_from(const Point& shift, const Block& block, const Port& port) {
    if (std::ranges::count(shift, 0) == shift.rank()) return block;
    Point back;
    for (const Axis& axis : port.axes) back.push_back(axis.split_axis == none ? 0 : -shift[axis.split_axis]);
    return shifted_.emplace_back(block.memory(), block.data(), block.type(), translate(block.box(), back),
                                 block.strides());
}

void LevelCaller::call(int level, const Box& box, const std::vector<LevelTarget>& outputs, bool counts) {
    if (box.empty()) return;
    const Firing& firing = pass_.firings[level];
    KernelCaller& caller = pass_.team(level).members()[worker_].caller;
    for (int output = 0; output < std::ssize(outputs); output++) {
        if (const BlockPtr& discard = discards_[geometry_.member(level)][output])
            caller.set_output(output, counts ? *outputs[output].block : *discard,
                              firing.shapes.outputs[output]);
    }
    try {
        caller.fire(firing, box);
    } catch (const Error& error) {
        throw failure_in(geometry_.node(level), firing, error.what());
    }
}

}  // namespace udop
