#include "control/hosted_program.hpp"

#include <csignal>

#include "control/host_environment.hpp"

namespace udop::control {

HostedProgram::HostedProgram(const Orders& orders, Janitor& janitor)
    : janitor_(janitor), is_apart_(!orders.has_our_input) {
    Words command = orders.command;
    Ends control;
    if (!orders.briefing.empty()) {
        Briefing briefing = briefing_from_json(Json::parse(orders.briefing));
        if (orders.network == Network::tcp)
            briefing.listen_ip = data_interface(orders, network_interfaces()).ip;
        control = make_socket_pair();
        append(command, {"--control", std::to_string(control.theirs.get())});
        notes_.emplace(std::move(control.ours)).post({to_program::briefing, to_json(briefing).dump()});
    }
    Ends output = orders.relays_output ? make_pipe() : Ends();
    Ends errors = orders.relays_output ? make_pipe() : Ends();
    process_ = start(command, {.output = output.theirs.get(),
                               .errors = errors.theirs.get(),
                               .kept = control.theirs.get(),
                               .is_apart = is_apart_,
                               .dies_with_us = true});
    if (is_apart_) janitor.guard(process_);
    streams_[0].pipe = std::move(output.ours);
    streams_[1].pipe = std::move(errors.ours);
}

void HostedProgram::tell(const Note& note, double time) {
    constexpr double last_words_seconds = 1.5;
    if (note.subject == to_program::end) kill_time_ = time + last_words_seconds;
    if (notes_)
        notes_->post(note);
    else if (note.subject == to_program::end)
        signal(SIGTERM);
}

void HostedProgram::signal(int number) const {
    if (!has_ended_) kill(is_apart_ ? -process_ : process_, number);
}

// A reader that is slow makes the program wait, as it would on a pipe of its own.
bool HostedProgram::has_room() const { return unwritten_bytes_ < 256 << 10; }

void HostedProgram::watch(Poller& poller) const {
    if (has_ended_) return;
    if (notes_) poller.watch(notes_->interest());
    for (const Stream& stream : streams_)
        if (has_room()) poller.watch(stream.pipe);
}

void HostedProgram::relay_text(Stream& stream, Line& head, double time) {
    if (stream.text.empty()) stream.since = time;
    if (has_room()) read_some(stream.pipe, stream.text);
    while (has_ended_ && read_some(stream.pipe, stream.text)) {
    }
    // Whole lines keep the hosts' output apart. A prompt must not wait for the end of its line.
    const double patience = is_apart_ ? 1 : 0;
    const bool is_overdue = (has_room() && time - stream.since >= patience) || stream.text.size() > 16 << 20;
    const std::size_t size = has_ended_ || is_overdue ? stream.text.size() : stream.text.rfind('\n') + 1;
    if (size == 0) return;
    head.post(stream.subject, stream.text.substr(0, size));
    stream.text.erase(0, size);
    stream.since = time;
    unwritten_bytes_ += static_cast<long>(size);
}

void HostedProgram::relay_notes(Line& head) {
    if (!notes_) return;
    do {
        notes_->exchange();
        pollfd rest = notes_->interest();
        if (!has_ended_ || poll(&rest, 1, 0) <= 0) break;
    } while (notes_->is_open());
    while (std::optional<Note> note = notes_->take()) {
        if (note->subject == from_program::draft) janitor_.remove_file_later(note->body);
        head.post(note->subject, std::move(note->body));
    }
}

void HostedProgram::relay(Line& head, double time) {
    if (has_ended_) return;
    if (kill_time_ && time > *kill_time_) signal(SIGKILL);
    const std::optional<Ending> ending = ending_of(process_);
    has_ended_ = ending.has_value();
    if (has_ended_) orphanage_.kill_all();
    for (Stream& stream : streams_) relay_text(stream, head, time);
    relay_notes(head);
    if (ending)
        head.post(from_agent::exited, std::to_string(ending->signal != 0 ? -ending->signal : ending->status));
}

}  // namespace udop::control
