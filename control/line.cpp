#include "control/line.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop::control {
namespace {

constexpr const char* heartbeat = "beat";

}  // namespace

Line::Line(Descriptor socket, bool crosses_network)
    : channel_(std::move(socket)), crosses_network_(crosses_network) {}

void Line::watch(Poller& poller) const {
    if (is_open()) poller.watch(channel_.interest());
}

void Line::exchange(const Poller& poller) try {
    if (!is_open()) return;
    const double time = poller.time();
    const bool has_input = poller.has_input(socket());
    if (has_input || !last_heard_) last_heard_ = time;
    if (crosses_network_ && !expects_silence_) {
        if (time - *last_heard_ > limit_)
            throw Error("no answer for " + text::shortest_digits(limit_) + " s");
        if (time - last_beat_ > limit_ / 10) {
            post(heartbeat);
            last_beat_ = time;
        }
    }
    if (has_input || unsent_bytes() > 0) channel_.exchange();
} catch (const Error& error) {
    fault_ = error.what();
}

std::optional<Note> Line::take() {
    while (std::optional<Note> note = channel_.take())
        if (note->subject != heartbeat) return note;
    return std::nullopt;
}

}  // namespace udop::control
