#pragma once

#include <string>
#include <vector>

#include "runtime/block.hpp"

namespace udop {

/// A box of a token's points, and the block that holds them. They never change.
struct Piece {
    BlockPtr block;
    Box box;
};

/// What one host has of a token: its description, and any of its points.
struct Token {
    enum class Kind { data, gap, end };

    Kind kind = Kind::data;
    Point shape;
    std::string label;
    std::vector<Piece> pieces;

    static Token marker(Kind kind) { return {.kind = kind}; }
    static Token whole(const BlockPtr& block, std::string label = {}) {
        return {.shape = block->box().shape(), .label = std::move(label), .pieces = {{block, block->box()}}};
    }
    [[nodiscard]] Token without_pieces() const { return {.kind = kind, .shape = shape, .label = label}; }
};

}  // namespace udop
