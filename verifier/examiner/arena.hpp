#pragma once

#include <optional>
#include <span>
#include <vector>

#include "verifier/examiner/geometry.hpp"

namespace udop::examiner {

inline constexpr long mebibyte = 1 << 20;

/// One port's array for one call. The `present` box lies in pages that are otherwise poison, amid guard pages
/// that span the whole array. A GPU has no guard pages: it gets a copy with wide margins of poison.
class Arena {
public:
    /// `memory` is the one that the kernel works in.
    Arena(const Port& port, const Point& shape, const Box& present, const Staging& staging, int ordinal,
          Memory& host, Memory& memory);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    [[nodiscard]] std::span<std::byte> region() const { return region_; }
    [[nodiscard]] Point point_at(const std::byte* address) const;

    void put(const Block& source);
    /// The block for the kernel. Nothing may be put after this.
    const Block& hand_over(bool read_only);

    /// After the call, for an input: a point that changed without tripping a guard.
    [[nodiscard]] std::optional<Point> altered_point() const;
    /// After the call, for an output: copies the present box out, and gives a point outside it that changed.
    std::optional<Point> take(Block& target);

private:
    void reserve(const Point& shape, const Staging& staging, bool has_margins);
    void open_rows();
    void open(const Box& box, long margin);
    [[nodiscard]] std::byte* address_of(const Point& at) const;
    void fetch(std::byte* to) const;

    ElementType type_;
    long size_;
    Box present_;
    Poison poison_;
    Geometry geometry_;
    Memory& memory_;
    long margin_ = 0;
    std::span<std::byte> region_;
    std::byte* first_ = nullptr;
    std::vector<std::span<std::byte>> open_;
    std::optional<Block> on_host_;
    std::optional<Block> on_gpu_;
};

}  // namespace udop::examiner
