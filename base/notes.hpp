#pragma once

#include <poll.h>

#include <optional>
#include <string>

#include "base/socket.hpp"

namespace udop {

/// A message between the control program and a host.
struct Note {
    std::string subject;  ///< One word.
    std::string body;     ///< Any bytes.
};

/// Notes in both directions over a stream socket. Only `flush` and `await` wait.
class NoteChannel {
public:
    explicit NoteChannel(Descriptor socket) : socket_(std::move(socket)) {}

    [[nodiscard]] const Descriptor& socket() const { return socket_; }
    /// False once the other end has closed. Notes that came before that can still be taken.
    [[nodiscard]] bool is_open() const { return open_; }
    [[nodiscard]] std::size_t unsent_bytes() const { return outgoing_.size() - sent_; }
    /// What to poll for before calling `exchange` again.
    [[nodiscard]] pollfd interest() const;

    /// Queues the note for `exchange` to send.
    void post(const Note& note);
    /// Sends and receives what can be. Throws Error if the link has broken.
    void exchange();
    std::optional<Note> take();

    /// Waits until all is sent, or the other end has closed.
    void flush();
    /// Waits for the next note. Nothing if the other end has closed.
    std::optional<Note> await();

private:
    void wait_and_exchange();

    Descriptor socket_;
    bool open_ = true;
    std::string outgoing_;
    std::size_t sent_ = 0;
    std::string incoming_;
    std::size_t taken_ = 0;
};

}  // namespace udop
