#include "runtime/tcp_link.hpp"

#include <array>
#include <cstring>

namespace udop {
namespace {

// One call moves no more than this, so that a huge message does not hold up the other links.
constexpr std::size_t most_bytes_in_a_turn = std::size_t{4} << 20;

}  // namespace

void OutgoingLink::queue(Message message) { queue_.push_back({message.bytes, std::move(message)}); }

pollfd OutgoingLink::interest() const {
    return {knock_.socket().get(), static_cast<short>(admitted_ ? POLLOUT : POLLIN)};
}

bool OutgoingLink::advance() {
    if (!admitted_) {
        const Knock::State state = knock_.advance();
        admitted_ = state == Knock::State::admitted;
        if (!admitted_) return state == Knock::State::waiting;
    }

    std::array<std::span<const std::byte>, 64> parts;
    std::size_t count = 0;
    std::size_t skip = sent_;
    for (auto entry = queue_.begin(); entry != queue_.end() && count < parts.size(); ++entry) {
        const std::span<const std::byte> length = std::as_bytes(std::span(&entry->length, 1));
        for (const std::span<const std::byte> part :
             {length, {entry->message.buffer->data(), entry->length}}) {
            parts[count++] = part.subspan(std::min(skip, part.size()));
            skip -= std::min(skip, part.size());
        }
    }
    const std::optional<std::size_t> moved = send_some(knock_.socket(), std::span(parts).first(count));
    sent_ += moved.value_or(0);
    for (; !queue_.empty() && sent_ >= sizeof(Entry::length) + queue_.front().length; queue_.pop_front())
        sent_ -= sizeof(Entry::length) + queue_.front().length;
    return moved.has_value();
}

bool IncomingLink::advance(Memory& memory, std::deque<Message>& arrivals) {
    // Small messages come many to a call through this. Large ones go straight to their buffers.
    std::array<std::byte, 16384> staging;
    for (std::size_t total = 0; total < most_bytes_in_a_turn;) {
        const bool direct = room().size() >= staging.size();
        const std::span<std::byte> target = direct ? room() : staging;
        const std::optional<std::size_t> count = receive_some(socket_, target);
        if (!count) return false;
        if (direct) note_filled(*count, memory, arrivals);
        for (std::size_t copied = 0; !direct && copied < *count;) {
            const std::size_t bytes = std::min(room().size(), *count - copied);
            std::memcpy(room().data(), staging.data() + copied, bytes);
            note_filled(bytes, memory, arrivals);
            copied += bytes;
        }
        if (*count < target.size()) break;
        total += *count;
    }
    return true;
}

std::span<std::byte> IncomingLink::room() {
    if (!message_.buffer) return std::as_writable_bytes(std::span(&length_, 1)).subspan(length_bytes_);
    return {message_.buffer->data() + message_.bytes, length_ - message_.bytes};
}

void IncomingLink::note_filled(std::size_t bytes, Memory& memory, std::deque<Message>& arrivals) {
    (message_.buffer ? message_.bytes : length_bytes_) += bytes;
    if (length_bytes_ < sizeof length_) return;
    if (!message_.buffer) message_.buffer = memory.acquire(length_);
    if (message_.bytes < length_) return;
    arrivals.push_back(std::exchange(message_, {}));
    length_bytes_ = 0;
}

}  // namespace udop
