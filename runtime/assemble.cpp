#include "runtime/assemble.hpp"

#include "runtime/boundary.hpp"
#include "runtime/footprint.hpp"

namespace udop {
namespace {

/// Consumers that run in turn and have the same boundary modes would write the same into a margin.
std::uint64_t claimant_of(const Order& order) {
    std::uint64_t claimant = std::uint64_t{order.consumer} + 1;
    for (const Axis& axis : order.port.axes)
        claimant = claimant << 3 | static_cast<std::uint64_t>(axis.boundary);
    return claimant;
}

bool can_serve(const Piece& piece, const Order& order) {
    Block& block = *piece.block;
    if (&block.memory() != &order.memory || !block.box().contains(order.box)) return false;
    if (!is_cut(order.port) && (block.box() != order.box || !block.is_dense())) return false;
    return piece.box.contains(order.box) || block.claim_margin(claimant_of(order));
}

void fill(Block& block, const Box& box, const Token& token, const Port& port) {
    for (const Patch& patch : patches_of(box, port, token.shape)) {
        if (!patch.offset) {
            zero_box(block, patch.box);
            continue;
        }
        const Point back = negate(*patch.offset);
        for (const Piece& piece : token.pieces)
            copy_box(*piece.block, block, intersect(patch.box, translate(piece.box, back)), *patch.offset);
    }
}

}  // namespace

BlockPtr assemble(const Token& token, const Order& order) {
    for (const Piece& piece : token.pieces) {
        if (order.box.empty() || !can_serve(piece, order)) continue;
        for (const Box& halo : subtract(order.box, piece.box)) fill(*piece.block, halo, token, order.port);
        return piece.block;
    }
    BlockPtr block =
        allocate_block(order.memory, order.port.type, order.box,
                       packing_of(order.port, order.memory, is_cut(order.port), order.row_start));
    const auto fill_part = [&](const Box& part) { fill(*block, part, token, order.port); };
    block->set_idle(block->buffer().has_no_earlier_work());
    if (!order.box.empty()) order.spread ? order.spread(fill_part) : fill_part(order.box);
    block->set_idle(false);
    return block;
}

Packing packing_of(const Port& port, const Memory& memory, bool may_pad, long row_start) {
    if (!may_pad) return {stacked_axes(port)};
    if (memory.device() != nullptr) return {stacked_axes(port), Padding::rows};
    return {stacked_axes(port), Padding::cache, row_start};
}

int stacked_axes(const Port& port) {
    const auto first_cut =
        std::ranges::find_if(port.axes, [](const Axis& axis) { return axis.split_axis != none; });
    return first_cut == port.axes.end() ? 0 : static_cast<int>(first_cut - port.axes.begin());
}

}  // namespace udop
