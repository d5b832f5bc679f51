#include "runtime/post.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/wire.hpp"

namespace udop {
namespace {

constexpr std::chrono::microseconds shortest_nap{50};
constexpr std::chrono::microseconds longest_nap{2000};

}  // namespace

Post::Post(Transport* transport, Memory& host_memory)
    : transport_(transport), memory_(host_memory), host_(transport != nullptr ? transport->host() : 0) {}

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

void Post::start(std::function<void(const std::exception_ptr&)> on_failure) {
    on_failure_ = std::move(on_failure);
    if (transport_ == nullptr) return;
    progress_ = std::jthread([this](const std::stop_token& stop) {
        for (auto nap = shortest_nap; !stop.stop_requested(); std::this_thread::sleep_for(nap))
            nap = poll() ? shortest_nap : std::min(2 * nap, longest_nap);
    });
}

void Post::stop() { progress_ = {}; }

void Post::abort() {
    const std::scoped_lock lock(transport_mutex_);
    if (transport_ != nullptr) transport_->abort();
}

bool Post::poll() {
    const std::unique_lock lock(delivery_mutex_, std::try_to_lock);
    if (!lock || transport_ == nullptr) return false;
    try {
        return deliver_arrivals();
    } catch (...) {
        on_failure_(std::current_exception());
        return false;
    }
}

bool Post::deliver_arrivals() {
    for (bool traffic = false;; traffic = true) {
        std::unique_lock lock(transport_mutex_);
        const std::optional<Message> message = transport_->receive(memory_);
        if (!message) return traffic || transport_->busy();
        lock.unlock();

        Letter letter = decode(*message);
        Pipe& addressee = find_or_make(letter.pipe);
        letter.credits > 0 ? addressee.credit(letter.credits) : addressee.deliver(std::move(letter.token));
        if (letter.pipe.channel != census_channel) messages_delivered_++;
    }
}

void Post::send_token(const PipeId& pipe, const Token& token) {
    send(pipe.channel, pipe.to.host, encode(pipe, 0, token, memory_));
}

void Post::send_credit(const PipeId& pipe, long tokens) {
    send(pipe.channel, pipe.from.host, encode(pipe, tokens, {}, memory_));
}

void Post::send(int channel, int to_host, Message message) {
    if (channel != census_channel) {
        bytes_sent_ += static_cast<long>(message.bytes);
        messages_sent_++;
    }
    const std::scoped_lock lock(transport_mutex_);
    transport_->send(to_host, std::move(message));
}

}  // namespace udop
