#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/box.hpp"
#include "base/element_type.hpp"
#include "base/expression.hpp"
#include "runtime/memory.hpp"

namespace udop {

/// Room for a box of an array in one memory, addressed by the array's own coordinates.
class Block {
public:
    Block(BufferPtr buffer, std::size_t offset, ElementType type, const Box& box, const Point& strides);
    /// Over bytes that someone else keeps alive. It has no buffer.
    Block(Memory& memory, std::byte* data, ElementType type, const Box& box, const Point& strides);

    [[nodiscard]] ElementType type() const { return type_; }
    [[nodiscard]] const Box& box() const { return box_; }
    [[nodiscard]] const Point& strides() const { return strides_; }
    [[nodiscard]] Memory::Buffer& buffer() const { return *buffer_; }
    [[nodiscard]] Memory& memory() const { return memory_; }
    [[nodiscard]] bool is_dense() const;

    /// The first point of the box.
    [[nodiscard]] std::byte* data() const { return data_; }
    /// Where a point is, or would be if the box reached it.
    [[nodiscard]] std::byte* address(const Point& at) const;

    /// A producer leaves a margin round its share for a consumer's halo. Whoever claims it first may write
    /// there, now and later; other consumers must copy.
    bool claim_margin(std::uint64_t claimant);

    /// Whether no other block shares its buffer.
    [[nodiscard]] bool owns_buffer() const { return buffer_.use_count() == 1; }
    /// Makes it as a new one is, for an only owner who is about to overwrite it.
    void forget_contents();

    /// Says that no work queued on its device touches the points that will be copied between it and the host.
    void set_idle(bool is_idle) { is_idle_.store(is_idle, std::memory_order_relaxed); }
    [[nodiscard]] bool is_idle() const { return is_idle_.load(std::memory_order_relaxed); }
    [[nodiscard]] bool has_buffer() const { return buffer_ != nullptr; }

private:
    BufferPtr buffer_;
    Memory& memory_;
    std::byte* data_;
    ElementType type_;
    Box box_;
    Point strides_;
    std::atomic<std::uint64_t> margin_owner_ = 0;
    std::atomic<bool> is_idle_ = false;
};

using BlockPtr = std::shared_ptr<Block>;

Point dense_strides(const Point& shape);

enum class Padding {
    none,
    rows,   ///< Where rows are long, a cache line starts at the same index in each.
    cache,  ///< Besides, no stride is such that neighbouring rows or planes fight over cache sets.
};

struct Packing {
    /// So many leading axes index separate fields, which are staggered in the cache.
    int stacked_axes = 0;
    Padding padding = Padding::none;
    long aligned_index = 0;
};

struct BlockLayout {
    Point strides;
    std::size_t offset = 0;  ///< Of the first point, in bytes.
    std::size_t bytes = 0;
};

/// Throws Error if the size overflows.
BlockLayout lay_out_block(ElementType type, const Box& box, const Packing& packing);

/// Dense by default. Throws Error if the size overflows or there is no room.
BlockPtr allocate_block(Memory& memory, ElementType type, const Box& box, const Packing& packing = {},
                        ContentTag wanted = untagged);

/// A dense block in the host's memory with every element set to `value`.
BlockPtr filled_block(Memory& host_memory, ElementType type, const Box& box, const Value& value);

void copy_on_host(const StridedCopy& copy);

/// Copies the points `box + offset` of `from` to the points `box` of `to`, between any two memories.
/// Within one device the copy is queued; otherwise it is complete on return. Between the host and an idle
/// block it overtakes the device's queue.
void copy_box(const Block& from, Block& to, const Box& box, const Point& offset);
void copy_box(const Block& from, Block& to, const Box& box);

void zero_box(Block& block, const Box& box);

}  // namespace udop
