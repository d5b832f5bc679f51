#include "runtime/block.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/error.hpp"

namespace udop {
namespace {

constexpr long shortest_padded_row = 512;
constexpr long page_bytes = 4096;
constexpr long row_stagger = 128;
constexpr long plane_stagger = 320;
constexpr long smallest_staggered_field = 64 << 10;
constexpr long field_stagger = 7 * 4096 + 768;  // A multiple of 256, the alignment that GPUs like.

/// The loops of a copy, the fastest first, after merging axes that are contiguous on both sides.
struct CopyLoops {
    long width = 0;
    Point counts;
    Point to_pitches;
    Point from_pitches;
};

CopyLoops plan_copy(const Block& from, const Block& to, const Box& box) {
    const auto size = static_cast<long>(size_of(to.type()));
    CopyLoops loops{.width = size};
    for (int axis = box.rank() - 1; axis >= 0; axis--) {
        const long count = box.extent(axis);
        const long to_pitch = to.strides()[axis] * size;
        const long from_pitch = from.strides()[axis] * size;
        if (count == 1) continue;
        if (loops.counts.rank() == 0 && to_pitch == loops.width && from_pitch == loops.width) {
            loops.width *= count;
        } else {
            loops.counts.push_back(count);
            loops.to_pitches.push_back(to_pitch);
            loops.from_pitches.push_back(from_pitch);
        }
    }
    while (loops.counts.rank() < 2) {
        loops.counts.push_back(1);
        loops.to_pitches.push_back(loops.width);
        loops.from_pitches.push_back(loops.width);
    }
    return loops;
}

template <class Element>
Element convert(const Value& value) {
    if (const bool* flag = std::get_if<bool>(&value)) return static_cast<Element>(*flag);
    if constexpr (std::is_integral_v<Element>) {
        return static_cast<Element>(as_integer(value));
    } else {
        return Element(as_real(value));
    }
}

std::string describe_array(ElementType type, const Point& shape) {
    return "an array of " + std::string(to_string(type)) + to_string(shape);
}

void copy_through_host(const Block& from, Block& to, const Box& box, const Point& offset) {
    thread_local Memory staging;
    const BlockPtr between = allocate_block(staging, to.type(), box);
    copy_box(from, *between, box, offset);
    copy_box(*between, to, box);
}

}  // namespace

Block::Block(BufferPtr buffer, std::size_t offset, ElementType type, const Box& box, const Point& strides)
    : buffer_(std::move(buffer)),
      memory_(buffer_->memory()),
      data_(buffer_->data() + offset),
      type_(type),
      box_(box),
      strides_(strides) {}

Block::Block(Memory& memory, std::byte* data, ElementType type, const Box& box, const Point& strides)
    : memory_(memory), data_(data), type_(type), box_(box), strides_(strides) {}

bool Block::is_dense() const { return strides_ == dense_strides(box_.shape()); }

std::byte* Block::address(const Point& at) const {
    long elements = 0;
    for (int axis = 0; axis < at.rank(); axis++) elements += (at[axis] - box_.begin[axis]) * strides_[axis];
    // The result may lie outside the allocation, where pointer arithmetic is undefined.
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(data_) + elements * size_of(type_);
    return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

bool Block::claim_margin(std::uint64_t claimant) {
    std::uint64_t owner = 0;
    // Relaxed: the claim guards no data, since only the winner ever touches the margin.
    return margin_owner_.compare_exchange_strong(owner, claimant, std::memory_order_relaxed) ||
           owner == claimant;
}

void Block::forget_contents() {
    buffer_->set_tag(untagged);
    margin_owner_.store(0, std::memory_order_relaxed);
    set_idle(false);
}

Point dense_strides(const Point& shape) {
    Point strides = Point::filled(shape.rank(), 1);
    for (int axis = shape.rank() - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1] * shape[axis + 1];
    return strides;
}

BlockLayout lay_out_block(ElementType type, const Box& box, const Packing& packing) {
    const Point shape = box.shape();
    const auto size = static_cast<long>(size_of(type));
    // Twice the size must fit, which leaves room for the padding.
    if (!checked_bytes(shape, 2 * size)) throw Error(describe_array(type, shape) + " is too large");

    const int last = shape.rank() - 1;
    const long line = static_cast<long>(Memory::alignment) / size;
    const bool pads =
        packing.padding != Padding::none && last >= 0 && shape[last] * size >= shortest_padded_row;
    const long lead = pads ? ((box.begin[last] - packing.aligned_index) % line + line) % line : 0;
    Point strides = Point::filled(shape.rank(), 1);
    long elements = 1;
    for (int axis = last; axis >= 0; axis--) {
        if (pads && axis == last - 1) elements = (elements + line - 1) / line * line;
        if (pads && packing.padding == Padding::cache && axis < last && elements * size % page_bytes == 0)
            elements += (axis == last - 1 ? row_stagger : plane_stagger) / size;
        if (axis == packing.stacked_axes - 1 && elements * size >= smallest_staggered_field)
            elements += field_stagger / size;
        strides[axis] = elements;
        elements *= shape[axis];
    }
    return {strides, static_cast<std::size_t>(lead * size),
            static_cast<std::size_t>((lead + elements) * size)};
}

BlockPtr allocate_block(Memory& memory, ElementType type, const Box& box, const Packing& packing,
                        ContentTag wanted) {
    const BlockLayout layout = lay_out_block(type, box, packing);
    try {
        return std::make_shared<Block>(memory.acquire(layout.bytes, wanted), layout.offset, type, box,
                                       layout.strides);
    } catch (const Error& error) {
        throw Error(error.what() + (", for " + describe_array(type, box.shape())));
    }
}

BlockPtr filled_block(Memory& host_memory, ElementType type, const Box& box, const Value& value) {
    BlockPtr block = allocate_block(host_memory, type, box);
    visit_element(type, [&]<class Element>(Element) {
        std::fill_n(reinterpret_cast<Element*>(block->data()), box.volume(), convert<Element>(value));
    });
    return block;
}

void copy_on_host(const StridedCopy& copy) {
    for (long plane = 0; plane < copy.planes; plane++) {
        for (long row = 0; row < copy.rows; row++) {
            std::memcpy(copy.to + plane * copy.to_plane_pitch + row * copy.to_row_pitch,
                        copy.from + plane * copy.from_plane_pitch + row * copy.from_row_pitch, copy.width);
        }
    }
}

void copy_box(const Block& from, Block& to, const Box& box, const Point& offset) {
    if (box.empty()) return;
    Device* const source = from.memory().device();
    Device* const target = to.memory().device();
    if (source != nullptr && target != nullptr && source != target && !target->reaches(*source))
        return copy_through_host(from, to, box, offset);
    Device* const copier = target != nullptr ? target : source;
    if (source != nullptr && source != copier) source->synchronize();

    const bool involves_host = (source == nullptr) != (target == nullptr);
    const bool overtakes = involves_host && (source != nullptr ? from : to).is_idle();
    const auto direction = source != nullptr ? Device::Direction::to_host : Device::Direction::to_device;
    if (const Block& on_host = source != nullptr ? to : from; involves_host && on_host.has_buffer())
        on_host.buffer().expect_transfer(box.volume() * size_of(to.type()), *copier);

    const CopyLoops loops = plan_copy(from, to, box);
    std::byte* const first_to = to.address(box.begin);
    const std::byte* const first_from = from.address(translate(box, offset).begin);
    Box outer_loops = Box::of_shape(loops.counts);
    outer_loops.end[0] = outer_loops.end[1] = 1;
    for_each_point(outer_loops, [&](const Point& at) {
        StridedCopy copy{first_to,        first_from,          loops.width,
                         loops.counts[0], loops.to_pitches[0], loops.from_pitches[0],
                         loops.counts[1], loops.to_pitches[1], loops.from_pitches[1]};
        for (int loop = 2; loop < at.rank(); loop++) {
            copy.to += at[loop] * loops.to_pitches[loop];
            copy.from += at[loop] * loops.from_pitches[loop];
        }
        if (copier == nullptr) return copy_on_host(copy);
        overtakes ? copier->transfer(copy, direction) : copier->copy(copy);
    });
    if (source != target && !overtakes) copier->synchronize();
}

void copy_box(const Block& from, Block& to, const Box& box) {
    copy_box(from, to, box, Point::filled(box.rank(), 0));
}

void zero_box(Block& block, const Box& box) {
    const BlockPtr zeros = allocate_block(block.memory(), block.type(), box);
    const std::size_t bytes = box.volume() * size_of(block.type());
    if (Device* device = block.memory().device()) {
        device->zero(zeros->data(), bytes);
    } else {
        std::memset(zeros->data(), 0, bytes);
    }
    copy_box(*zeros, block, box);
}

}  // namespace udop
