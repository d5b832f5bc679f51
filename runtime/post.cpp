#include "runtime/post.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/stopwatch.hpp"
#include "runtime/wire.hpp"

namespace udop {
namespace {

using Nap = std::chrono::microseconds;

/// A look that takes this long has copied a full buffer, so the link is faster than the looks.
constexpr double long_look_seconds = 600e-6;

/// While all cores compute, each look takes time from one of them, so a slow link gets ever fewer. While one sleeps,
/// each nap delays it, so naps stay a small part of the time since anything happened.
Nap next_nap(Nap quiet, bool a_core_sleeps, bool transfers) {
    constexpr Nap shortest{30};
    constexpr Nap shortest_beside_work{250};
    constexpr Nap longest{2000};
    if (a_core_sleeps) return transfers ? shortest : std::clamp(quiet / 8, shortest, longest);
    return std::clamp(transfers ? quiet / 2 : quiet, shortest_beside_work, longest);
}

}  // namespace

Post::Post(Transport* transport, Memory& host_memory, const Dataflow& flow, const Drain& drain,
           Tracer* tracer)
    : transport_(transport),
      memory_(host_memory),
      flow_(flow),
      drain_(drain),
      track_(track_of(tracer, "network")),
      host_(transport != nullptr ? transport->host() : 0) {}

Pipe& Post::pipe(const PipeId& id, long capacity) {
    Pipe& found = find_or_make(id);
    found.set_capacity(capacity);
    return found;
}

Pipe& Post::find_or_make(const PipeId& id) {
    const std::scoped_lock lock(pipes_mutex_);
    const auto [entry, is_new] = pipes_.try_emplace(id, id, host_, static_cast<Courier&>(*this));
    if (is_new && id.to.host == host_ && closed_lanes_.contains({id.channel, id.to.lane}))
        entry->second.close();
    return entry->second;
}

void Post::close(int channel, int lane) {
    const std::scoped_lock lock(pipes_mutex_);
    closed_lanes_.emplace(channel, lane);
    const Endpoint reader{lane, host_};
    for (auto entry = pipes_.lower_bound({channel, reader, {0, none}});
         entry != pipes_.end() && entry->first.channel == channel && entry->first.to == reader; ++entry) {
        entry->second.close();
    }
}

void Post::attach(const PipeId& id, Terminal& terminal, bool needs_dispatch) {
    terminals_.emplace(id, &terminal);
    if (needs_dispatch) dispatchers_.push_back(&terminal);
}

std::vector<Post::Wait> Post::waits() {
    const std::scoped_lock lock(pipes_mutex_);
    std::vector<Wait> waits;
    const auto look_at = [&](const PipeId& id, auto& end) {
        if (end.reader_waits()) waits.push_back({id, false});
        if (end.writer_waits()) waits.push_back({id, true});
    };
    for (auto& [id, pipe] : pipes_) look_at(id, pipe);
    for (const auto& [id, terminal] : terminals_) look_at(id, *terminal);
    return waits;
}

void Post::start(std::function<void(const std::exception_ptr&)> on_failure) {
    on_failure_ = std::move(on_failure);
    if (transport_ != nullptr || !dispatchers_.empty())
        progress_ = std::jthread([this](const std::stop_token& stop) { keep_polling(stop); });
}

void Post::keep_polling(const std::stop_token& stop) {
    Nap quiet{0};
    long events_seen = 0;
    while (!stop.stop_requested()) {
        const Stopwatch look;
        dispatch_batches();
        poll();
        const bool moved_much = transfers_under_way_ && look.seconds() > long_look_seconds;
        std::unique_lock lock(nap_mutex_);
        const long sleeps = sleeps_;
        const long events = sleeps + messages_sent_ + messages_delivered_;
        if (std::exchange(events_seen, events) != events || moved_much) quiet = {};
        const Nap nap = next_nap(quiet, sleeping_cores_ > 0, transfers_under_way_);
        core_fell_asleep_.wait_for(lock, stop, nap, [&] { return sleeps_ != sleeps; });
        quiet += nap;
    }
}

// A core hands its batches over itself, unless it has gone into a long kernel with one begun.
void Post::dispatch_batches() try {
    for (Terminal* terminal : dispatchers_) terminal->dispatch();
} catch (...) {
    on_failure_(std::current_exception());
}

void Post::note_sleep(bool begins) {
    const std::scoped_lock lock(nap_mutex_);
    sleeping_cores_ += begins ? 1 : -1;
    if (!begins) return;
    sleeps_++;
    core_fell_asleep_.notify_one();
}

void Post::stop() { progress_ = {}; }

void Post::abort() {
    const std::scoped_lock lock(transport_mutex_);
    if (transport_ != nullptr) transport_->abort();
}

void Post::poll() {
    const std::unique_lock lock(delivery_mutex_, std::try_to_lock);
    if (!lock || transport_ == nullptr) return;
    try {
        deliver_arrivals();
    } catch (...) {
        on_failure_(std::current_exception());
    }
}

void Post::deliver_arrivals() {
    while (true) {
        std::unique_lock lock(transport_mutex_);
        outbox_.flush();
        const std::optional<Message> message = transport_->receive(memory_);
        transfers_under_way_.store(transport_->busy(), std::memory_order_relaxed);
        if (!message) return;
        lock.unlock();
        deliver(*message);
    }
}

void Post::deliver(const Message& message) {
    for (std::size_t offset = 0; offset < message.bytes;) {
        const std::size_t start = offset;
        Letter letter = decode(message, offset);
        if (letter.stopped) a_peer_is_stopped_ = true;
        if (letter.credits == 0)
            trace(TraceSpan::Kind::receive, letter.pipe.channel, letter.pipe.from.host, offset - start);
        const auto hand_to = [&](auto& addressee) {
            letter.credits > 0 ? addressee.credit(letter.credits)
                               : addressee.deliver(std::move(letter.token));
        };
        const auto terminal = terminals_.find(letter.pipe);
        terminal != terminals_.end() ? hand_to(*terminal->second) : hand_to(find_or_make(letter.pipe));
        if (letter.pipe.channel != census_channel) messages_delivered_++;
    }
}

void Post::trace(TraceSpan::Kind kind, int channel, int peer, std::size_t bytes) const {
    if (track_ == nullptr || channel == census_channel || peer == none) return;
    const int node = channel < std::ssize(flow_.links) ? flow_.links[channel].to.node : none;
    track_->add({.kind = kind, .node = node, .peer = peer, .bytes = static_cast<long>(bytes)},
                Tracer::Clock::now(), 0);
}

void Post::send_token(const PipeId& pipe, const Token& token) {
    Message message = encode(pipe, 0, is_stopped(), token, memory_);
    trace(TraceSpan::Kind::send, pipe.channel, pipe.to.host, message.bytes);
    count(pipe.channel, message);
    // A loop waits for its data, and a terminal's token is a batch already.
    const bool may_wait = pipe.channel >= 0 && pipe.channel < std::ssize(flow_.links) &&
                          flow_.links[pipe.channel].loop == none && token.kind != Token::Kind::end &&
                          !terminals_.contains(pipe);
    const std::scoped_lock lock(transport_mutex_);
    may_wait ? outbox_.send_soon(pipe.to.host, pipe.channel, std::move(message))
             : outbox_.send(pipe.to.host, std::move(message));
}

void Post::send_credit(const PipeId& pipe, long tokens) {
    Message message = encode(pipe, tokens, is_stopped(), {}, memory_);
    count(pipe.channel, message);
    const std::scoped_lock lock(transport_mutex_);
    outbox_.send(pipe.from.host, std::move(message));
}

void Post::count(int channel, const Message& message) {
    if (channel == census_channel) return;
    bytes_sent_ += static_cast<long>(message.bytes);
    messages_sent_++;
}

}  // namespace udop
