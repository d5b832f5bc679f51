#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "runtime/drain.hpp"
#include "runtime/outbox.hpp"
#include "runtime/pipe.hpp"
#include "runtime/tracer.hpp"
#include "runtime/transport.hpp"

namespace udop {

/// Carries the counts of all other traffic, and so is not counted itself.
inline constexpr int census_channel = -1;

/// An end of a link that does without a Pipe. Any thread may call these.
class Terminal {
public:
    virtual ~Terminal() = default;

    /// What has come from the other host.
    virtual void deliver(const Token& /*batch*/) {}
    virtual void credit(long /*tokens*/) {}
    /// Makes sure that the other end learns of all that has happened at this one. Only the post's thread calls it.
    virtual void dispatch() {}

    [[nodiscard]] virtual bool reader_waits() const { return false; }
    [[nodiscard]] virtual bool writer_waits() const { return false; }
};

/// One host's ends of all pipes, and their traffic with other hosts. Any thread may use it.
class Post final : public Courier {
public:
    /// Without a transport this is the only host.
    Post(Transport* transport, Memory& host_memory, const Dataflow& flow, const Drain& drain, Tracer* tracer);

    [[nodiscard]] int host() const { return host_; }
    /// Whether the run was interrupted. A stream that another host cut short may end before the request gets here.
    [[nodiscard]] bool is_stopped() const { return drain_.is_requested() || a_peer_is_stopped_; }
    [[nodiscard]] long bytes_sent() const { return bytes_sent_; }
    /// A message begins on the host that sends it, and ends on the one that has delivered it.
    [[nodiscard]] Tally messages() const { return {messages_sent_, messages_delivered_}; }

    /// Pipes are made on first use, and stay where they are.
    Pipe& pipe(const PipeId& id, long capacity = unbounded);
    /// Closes every pipe of the channel that leads to this lane, also those that nobody has used yet.
    void close(int channel, int lane);

    /// Only before the run starts. The terminal must stay until `stop`.
    void attach(const PipeId& id, Terminal& terminal, bool needs_dispatch);

    void send_token(const PipeId& pipe, const Token& token) override;
    void send_credit(const PipeId& pipe, long tokens) override;

    /// A coroutine that waits at one end of a pipe.
    struct Wait {
        PipeId pipe;
        bool is_writer = false;
    };
    std::vector<Wait> waits();

    /// Starts a thread that keeps messages and batches moving while the cores compute or sleep.
    void start(std::function<void(const std::exception_ptr&)> on_failure);
    /// Sends what waits in the outbox and delivers what has arrived, unless another thread is doing so.
    void poll();
    /// That thread looks more often while a core sleeps, since the core may be waiting for a message.
    void note_sleep(bool begins);
    /// Ends that thread.
    void stop();
    /// Ends the run on every host.
    void abort();

private:
    void count(int channel, const Message& message);
    void keep_polling(const std::stop_token& stop);
    void dispatch_batches();
    void deliver_arrivals();
    void deliver(const Message& message);
    void trace(TraceSpan::Kind kind, int channel, int peer, std::size_t bytes) const;
    Pipe& find_or_make(const PipeId& id);

    Transport* const transport_;
    Memory& memory_;
    const Dataflow& flow_;
    const Drain& drain_;
    Tracer::Track* const track_;
    const int host_;
    std::atomic<bool> a_peer_is_stopped_ = false;
    std::atomic<bool> transfers_under_way_ = false;
    std::atomic<long> bytes_sent_ = 0;
    std::atomic<long> messages_sent_ = 0;
    std::atomic<long> messages_delivered_ = 0;
    std::function<void(const std::exception_ptr&)> on_failure_;

    std::multimap<PipeId, Terminal*> terminals_;
    std::vector<Terminal*> dispatchers_;
    std::mutex pipes_mutex_;
    std::map<PipeId, Pipe> pipes_;
    std::set<std::pair<int, int>> closed_lanes_;

    std::mutex delivery_mutex_;  // Held from receiving a message to delivering it, which keeps their order.
    Outbox outbox_{transport_, memory_};
    std::mutex transport_mutex_;  // Guards the outbox too.

    std::mutex nap_mutex_;
    std::condition_variable_any core_fell_asleep_;
    int sleeping_cores_ = 0;
    long sleeps_ = 0;
    std::jthread progress_;
};

}  // namespace udop
