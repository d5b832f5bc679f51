#include "runtime/belt.hpp"

#include "runtime/core.hpp"

namespace udop {

Belt::Belt(std::size_t token_bytes, bool labelled, long window, long widest_window, bool gathers)
    : gathers_(gathers),
      token_bytes_(token_bytes),
      record_bytes_((token_bytes / sizeof(long) + 1) * sizeof(long)),
      positions_(widest_window + 1),
      records_(positions_ * record_bytes_),
      labels_(labelled ? positions_ : 0),
      granted_(window) {}

// Each look takes a cache line from the other end. Ends that did so for every token would keep each other that slow.
bool Belt::look(Cursor& cursor, const std::atomic<long>& limit) const {
    constexpr int few_tokens = 32, pauses_to_gather = 32;
    for (int pause = 0; cursor.is_close_behind && pause < pauses_to_gather; pause++) relax_processor();
    cursor.limit = limit.load(std::memory_order_acquire);
    const long found = cursor.limit - cursor.count;
    cursor.is_close_behind = gathers_ && found > 0 && found < few_tokens;
    return found > 0;
}

void Belt::put_end() {
    record_at(writer_)[token_bytes_] = static_cast<std::byte>(Token::Kind::end);
    publish();
}

// A batch has the records, and in its label those of the tokens, each with its closing zero.
Token Belt::take_batch(Memory& memory) {
    const long bytes = (reader_.limit - reader_.count) * static_cast<long>(record_bytes_);
    Token batch = Token::whole(allocate_block(memory, ElementType::uint8, Box::of_shape({bytes})));
    for (std::byte* to = batch.pieces.front().block->data(); reader_.count < reader_.limit;
         advance(reader_)) {
        to = std::copy_n(record_at(reader_), record_bytes_, to);
        if (!labels_.empty()) batch.label.append(labels_[reader_.position]).push_back('\0');
    }
    return batch;
}

void Belt::put_batch(const Token& batch) {
    const std::byte* const first = batch.pieces.front().block->data();
    const char* label = batch.label.c_str();
    for (const std::byte* from = first; from < first + batch.shape[0]; from += record_bytes_) {
        std::copy_n(from, record_bytes_, record_at(writer_));
        if (!labels_.empty()) label += labels_[writer_.position].assign(label).size() + 1;
        advance(writer_);
    }
    written_.store(writer_.count, std::memory_order_release);
}

}  // namespace udop
