#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/doorway.hpp"
#include "runtime/transport.hpp"

// The two ends of a connection between hosts. Each message follows its length in bytes. No call waits, and each
// throws Error if the link has broken.
namespace udop {

class OutgoingLink {
public:
    explicit OutgoingLink(Knock knock) : knock_(std::move(knock)) {}

    void queue(Message message);
    /// Sends what it can. False once the other end has gone.
    bool advance();
    [[nodiscard]] bool is_idle() const { return queue_.empty(); }
    [[nodiscard]] pollfd interest() const;

private:
    struct Entry {
        std::uint64_t length;
        Message message;
    };

    Knock knock_;
    bool admitted_ = false;
    std::deque<Entry> queue_;
    std::size_t sent_ = 0;  // Of the first entry, its length included.
};

class IncomingLink {
public:
    explicit IncomingLink(Descriptor socket) : socket_(std::move(socket)) {}

    /// Receives what it can, and adds the messages that are complete. False once the other end has gone.
    bool advance(Memory& memory, std::deque<Message>& arrivals);
    [[nodiscard]] bool is_idle() const { return length_bytes_ == 0; }
    [[nodiscard]] pollfd interest() const { return {socket_.get(), POLLIN}; }

private:
    /// What comes next belongs here: in the length, or in the message.
    [[nodiscard]] std::span<std::byte> room();
    void note_filled(std::size_t bytes, Memory& memory, std::deque<Message>& arrivals);

    Descriptor socket_;
    std::uint64_t length_ = 0;
    std::size_t length_bytes_ = 0;
    Message message_;  // Its size is what has come so far.
};

}  // namespace udop
