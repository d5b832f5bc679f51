#include "base/notes.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

// A note travels as "subject length\n" and its body.
namespace udop {
namespace {

/// Drops the bytes that are done with, seldom enough that a long queue is not moved again and again.
void compact(std::string& queue, std::size_t& done) {
    if (done < queue.size() - done) return;
    queue.erase(0, std::exchange(done, 0));
}

}  // namespace

pollfd NoteChannel::interest() const {
    return {open_ ? socket_.get() : -1, static_cast<short>(POLLIN | (unsent_bytes() > 0 ? POLLOUT : 0))};
}

void NoteChannel::post(const Note& note) {
    if (open_)
        outgoing_.append(note.subject + " " + std::to_string(note.body.size()) + "\n").append(note.body);
}

void NoteChannel::exchange() {
    while (open_ && unsent_bytes() > 0) {
        const std::optional<std::size_t> count =
            send_some(socket_, std::string_view(outgoing_).substr(sent_));
        if (count == 0U) break;
        sent_ += count.value_or(unsent_bytes());  // What a closed end last said is still to be read.
    }
    compact(outgoing_, sent_);

    // A bounded turn keeps a fast sender from filling our memory.
    constexpr int most_reads = 64;
    std::array<char, 65536> block;
    for (int read = 0; open_ && read < most_reads; read++) {
        const std::optional<std::size_t> count =
            receive_some(socket_, std::as_writable_bytes(std::span(block)));
        open_ = count.has_value();
        if (count.value_or(0) == 0) break;
        incoming_.append(block.data(), *count);
    }
}

std::optional<Note> NoteChannel::take() {
    const std::string_view rest = std::string_view(incoming_).substr(taken_);
    const std::size_t line_end = rest.find('\n');
    if (line_end == std::string_view::npos) return std::nullopt;
    const std::string_view line = rest.substr(0, line_end);
    const std::size_t space = line.find(' ');
    const std::optional<std::size_t> size = text::parse_number<std::size_t>(line.substr(space + 1));
    if (space == std::string_view::npos || !size)
        throw Error("a note between the run's processes is garbled");
    if (rest.size() - line_end - 1 < *size) return std::nullopt;

    Note note{std::string(line.substr(0, space)), std::string(rest.substr(line_end + 1, *size))};
    taken_ += line_end + 1 + *size;
    compact(incoming_, taken_);
    return note;
}

void NoteChannel::wait_and_exchange() {
    pollfd watched = interest();
    poll(&watched, 1, -1);
    exchange();
}

void NoteChannel::flush() {
    while (open_ && unsent_bytes() > 0) wait_and_exchange();
}

std::optional<Note> NoteChannel::await() {
    for (;; wait_and_exchange())
        if (std::optional<Note> note = take(); note || !open_) return note;
}

}  // namespace udop
