#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "runtime/token.hpp"
#include "udop/kernel.h"

namespace udop {

/// Copies a small token. One number, the commonest, is not worth a call.
inline void copy_small(std::byte* to, const std::byte* from, std::size_t bytes) {
    if (bytes == sizeof(std::uint64_t)) {
        std::memcpy(to, from, sizeof(std::uint64_t));
    } else {
        std::memcpy(to, from, bytes);
    }
}

/// Room for a token's label, as a kernel takes it.
class LabelBuffer {
public:
    [[nodiscard]] char* data() { return text_.data(); }
    void assign(std::string_view label) { text_[label.copy(text_.data(), text_.size() - 1)] = '\0'; }
    /// A kernel may have filled all of it.
    void terminate() { text_.back() = '\0'; }

private:
    std::vector<char> text_ = std::vector<char>(UDOP_LABEL_SIZE);
};

/// The one place where a port's small tokens are, one after another, so that a kernel's call is bound only once.
struct Slot {
    Slot(Memory& memory, ElementType type, const Point& token_shape, char* label_text)
        : shape(token_shape),
          block(allocate_block(memory, type, Box::of_shape(shape))),
          data(block->data()),
          bytes(block->box().volume() * size_of(type)),
          label(label_text) {}

    [[nodiscard]] std::string_view label_text() const { return label; }

    Point shape;  ///< That of the last token. Only where it is the block's does the block hold the token.
    BlockPtr block;
    std::byte* data;
    std::size_t bytes;
    char* label;
    Token::Kind kind = Token::Kind::data;
};

}  // namespace udop
