#pragma once

#include "base/notes.hpp"
#include "base/socket.hpp"
#include "control/poller.hpp"

namespace udop::control {

/// Notes between the head and an agent. Over a network both send heartbeats, so that each notices a cut.
class Line {
public:
    Line(Descriptor socket, bool crosses_network);

    void post(const std::string& subject, std::string body = {}) {
        channel_.post({subject, std::move(body)});
    }
    [[nodiscard]] std::size_t unsent_bytes() const { return channel_.unsent_bytes(); }
    [[nodiscard]] const Descriptor& socket() const { return channel_.socket(); }

    void watch(Poller& poller) const;
    /// Sends and receives what can be, after the poller's `wait`.
    void exchange(const Poller& poller);
    std::optional<Note> take();

    [[nodiscard]] bool is_open() const { return channel_.is_open() && fault_.empty(); }
    /// Why it broke. Empty if it is open, or was closed.
    [[nodiscard]] const std::string& fault() const { return fault_; }
    [[nodiscard]] double last_heard() const { return last_heard_.value_or(0); }
    /// While the other end is suspended, only TCP's own probes tell of a cut.
    void expect_silence(bool expected) { expects_silence_ = expected; }

private:
    NoteChannel channel_;
    bool crosses_network_;
    bool expects_silence_ = false;
    double limit_ = silence_limit();
    std::optional<double> last_heard_;
    double last_beat_ = 0;
    std::string fault_;
};

}  // namespace udop::control
