#pragma once

#include <atomic>
#include <compare>
#include <coroutine>
#include <deque>
#include <mutex>
#include <optional>

#include "base/dataflow.hpp"
#include "runtime/allowance.hpp"
#include "runtime/core.hpp"
#include "runtime/token.hpp"

namespace udop {

/// One copy of a gang, on one host.
struct Endpoint {
    int lane = 0;
    int host = none;

    auto operator<=>(const Endpoint&) const = default;
};

struct PipeId {
    int channel = 0;
    Endpoint to;
    Endpoint from;  ///< Its host is `none` on an unbounded pipe that anyone may write to.

    auto operator<=>(const PipeId&) const = default;
};

/// Takes a pipe's traffic to the host at its other end.
class Courier {
public:
    virtual ~Courier() = default;
    virtual void send_token(const PipeId& pipe, const Token& token) = 0;
    virtual void send_credit(const PipeId& pipe, long tokens) = 0;
};

/// A bounded queue from one coroutine to another. Where they are on different hosts, each host has a Pipe
/// for its end, and the reader returns a credit for each token that it takes. It returns more as its Allowance grows.
class Pipe {
public:
    Pipe(const PipeId& id, int this_host, Courier& courier);

    /// At least this many tokens fit. Both ends must give the same number.
    void set_capacity(long tokens);

    /// `co_await pipe.room()` comes before each `put`, except that of an end marker.
    [[nodiscard]] auto room() { return Room{this}; }
    void put(Token token);

    /// `co_await pipe.next()` gives the next token.
    [[nodiscard]] auto next() { return Next{this}; }
    std::optional<Token> try_take();
    /// A glance, without the lock.
    [[nodiscard]] bool seems_empty() const { return seems_empty_.load(std::memory_order_relaxed); }
    /// The reader has ended: what is queued and what comes later is dropped, so that no writer waits.
    void close();

    [[nodiscard]] bool reader_waits();
    [[nodiscard]] bool writer_waits();

    /// What the courier brings from the other host.
    void deliver(Token token);
    void credit(long tokens);

private:
    struct Waiter {
        std::coroutine_handle<> coroutine;
        Core* core = nullptr;

        void resume();
    };
    struct Room : std::suspend_always {
        explicit Room(Pipe* owner) : pipe(owner) {}
        [[nodiscard]] bool await_suspend(std::coroutine_handle<> writer) const;
        Pipe* pipe;
    };
    struct Next : std::suspend_always {
        explicit Next(Pipe* owner) : pipe(owner) {}
        [[nodiscard]] bool await_suspend(std::coroutine_handle<> reader) const;
        [[nodiscard]] Token await_resume() const { return *pipe->try_take(); }
        Pipe* pipe;
    };

    /// Gives the further credits that the reader has earned by taking this token.
    long earn_room(const Token& token);
    void acknowledge(long tokens, std::unique_lock<std::mutex>& lock);

    const PipeId id_;
    const bool writes_here_;
    const bool reads_here_;
    Courier& courier_;

    std::mutex mutex_;
    std::deque<Token> queue_;
    std::atomic<bool> seems_empty_ = true;
    long window_ = unbounded;
    std::optional<Allowance> allowance_;  // Once the capacity is set.
    long in_flight_ = 0;
    long unacknowledged_ = 0;
    bool closed_ = false;
    Waiter writer_;
    Waiter reader_;
};

}  // namespace udop
