#pragma once

#include <array>

#include "control/agent_protocol.hpp"
#include "control/children.hpp"
#include "control/janitor.hpp"
#include "control/line.hpp"

namespace udop::control {

/// A host's program, as its agent sees it. Nothing that it started outlives it.
class HostedProgram {
public:
    /// Starts it. Throws Error.
    HostedProgram(const Orders& orders, Janitor& janitor);

    void tell(const Note& note, double time);
    void acknowledge(long bytes) { unwritten_bytes_ -= bytes; }
    void signal(int number) const;

    void watch(Poller& poller) const;
    /// Passes its notes, its output and its end on to the head.
    void relay(Line& head, double time);

private:
    struct Stream {
        const char* subject;
        Descriptor pipe;
        std::string text;
        double since = 0;  ///< When the text's first byte came.
    };

    [[nodiscard]] bool has_room() const;
    void relay_text(Stream& stream, Line& head, double time);
    void relay_notes(Line& head);

    Janitor& janitor_;
    Orphanage orphanage_;
    bool is_apart_;
    pid_t process_ = 0;
    bool has_ended_ = false;
    std::optional<NoteChannel> notes_;
    std::array<Stream, 2> streams_{{{from_agent::output}, {from_agent::errors}}};
    long unwritten_bytes_ = 0;
    std::optional<double> kill_time_;
};

}  // namespace udop::control
