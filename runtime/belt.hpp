#pragma once

#include <atomic>
#include <limits>
#include <string>
#include <vector>

#include "runtime/slot.hpp"

namespace udop {

/// A ring of small tokens from one thread to another, without locks. Each token can be taken as soon as it is put.
/// An end reads the other's count only when it has used up what it knew of, so fast ends move many at a time.
class Belt {
public:
    static constexpr long unlimited = std::numeric_limits<long>::max();

    /// At first `window` tokens fit, and never more than `widest_window`. An end marker always does.
    /// With `gathers`, an end that is close behind the other pauses before its next look.
    Belt(std::size_t token_bytes, bool labelled, long window, long widest_window, bool gathers);

    /// For the writer.
    bool has_room() { return writer_.count < writer_.limit || look(writer_, granted_); }
    void put(const Slot& slot) {
        std::byte* const record = record_at(writer_);
        copy_small(record, slot.data, token_bytes_);
        record[token_bytes_] = static_cast<std::byte>(slot.kind);
        if (!labels_.empty()) labels_[writer_.position] = slot.label_text();
        publish();
    }
    void put_end();
    /// Puts what another belt's `take_batch` gave.
    void put_batch(const Token& batch);

    /// For the reader.
    bool has_token() { return reader_.count < reader_.limit || look(reader_, written_); }
    void take(Slot& slot, LabelBuffer& label) {
        const std::byte* const record = record_at(reader_);
        copy_small(slot.data, record, token_bytes_);
        slot.kind = static_cast<Token::Kind>(record[token_bytes_]);
        if (!labels_.empty()) label.assign(labels_[reader_.position]);
        advance(reader_);
    }
    [[nodiscard]] long taken() const { return reader_.count; }
    /// All that `has_token` has found, as one token of bytes.
    Token take_batch(Memory& memory);
    /// Lets the writer put so many tokens in all. With `unlimited`, the reader must take no more.
    void grant(long tokens) { granted_.store(tokens, std::memory_order_release); }

    /// Any thread may ask.
    [[nodiscard]] long written() const { return written_.load(std::memory_order_relaxed); }
    [[nodiscard]] long granted() const { return granted_.load(std::memory_order_relaxed); }

private:
    /// What only one end touches.
    struct alignas(64) Cursor {
        long count = 0;
        long limit = 0;
        std::size_t position = 0;
        bool is_close_behind = false;
    };

    bool look(Cursor& cursor, const std::atomic<long>& limit) const;
    std::byte* record_at(const Cursor& cursor) { return records_.data() + cursor.position * record_bytes_; }
    void advance(Cursor& cursor) const {
        cursor.count++;
        if (++cursor.position == positions_) cursor.position = 0;
    }
    void publish() {
        advance(writer_);
        written_.store(writer_.count, std::memory_order_release);
    }

    bool gathers_;
    std::size_t token_bytes_;
    std::size_t record_bytes_;  // The token, and then its kind.
    std::size_t positions_;
    std::vector<std::byte> records_;
    std::vector<std::string> labels_;
    Cursor writer_;
    Cursor reader_;
    // Each is stored with release and loaded with acquire, which hands records over and back.
    alignas(64) std::atomic<long> written_ = 0;
    alignas(64) std::atomic<long> granted_;
};

}  // namespace udop
