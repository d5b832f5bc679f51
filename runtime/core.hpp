#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <coroutine>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <span>

namespace udop {

class Core;

/// One turn of a loop that spins.
inline void relax_processor() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

/// One worker's part of a firing. It never waits for anything, so a core may run it in the middle of
/// waiting for jobs of its own, and nodes that share cores cannot deadlock.
struct Job {
    Core* core = nullptr;
    std::function<void()> work;

    std::exception_ptr failure;
    Core* requester = nullptr;
    std::atomic<int>* unfinished = nullptr;
};

/// How many events of a kind have begun, and how many have ended.
struct Tally {
    long begun = 0;
    long ended = 0;
};

/// How a core passes the time when it has nothing to do, before it sleeps.
struct Idling {
    std::chrono::microseconds spin{0};
    std::function<void()> poll;
    std::function<void(bool begins)> on_sleep;
};

/// The queues of one thread: coroutines that are ready, and jobs. Any thread may post to it.
class alignas(64) Core {
public:
    explicit Core(Idling idling) : idling_(std::move(idling)) {}

    /// The core that the calling thread serves.
    static Core& current();

    void post(std::coroutine_handle<> coroutine);
    /// Makes the core look again at the condition that it waits for.
    void wake();
    /// A resumption begins when the coroutine is posted, and ends when it next waits.
    Tally resumptions();

    /// Runs what is posted, on the calling thread, until the condition holds.
    void serve_until(const std::function<bool()>& condition);
    void serve_jobs_until(const std::function<bool()>& condition);

    /// Runs each job on its core, and returns when all are done. Rethrows the first one's failure.
    void run_all(std::span<Job> jobs);

    [[nodiscard]] bool must_take_turns() const {
        constexpr auto relaxed = std::memory_order_relaxed;
        return job_count_.load(relaxed) > 0 || coroutine_count_.load(relaxed) > 0 ||
               interrupted_.load(relaxed);
    }
    /// `co_await core.take_turns()` lets whatever else is ready on this core run first.
    [[nodiscard]] auto take_turns() {
        struct Turn : std::suspend_always {
            Core* core;
            [[nodiscard]] bool await_ready() const { return !core->must_take_turns(); }
            void await_suspend(std::coroutine_handle<> coroutine) const { core->post(coroutine); }
        };
        return Turn{{}, this};
    }
    /// Makes every later turn a real one, so that a busy coroutine gives the thread back.
    void interrupt();

private:
    void post(Job& job);
    bool run_job();
    bool resume_coroutine();
    template <class Condition>
    void wait_until(const Condition& condition);

    Idling idling_;
    std::mutex mutex_;
    std::condition_variable woken_;
    std::deque<Job*> jobs_;
    std::deque<std::coroutine_handle<>> coroutines_;
    long posted_ = 0;
    std::atomic<long> resumed_ = 0;  // Only the core's own thread writes it.
    // The queues' sizes, to spin on without the lock. Relaxed: the lock orders the contents.
    std::atomic<int> job_count_ = 0;
    std::atomic<int> coroutine_count_ = 0;
    std::atomic<bool> interrupted_ = false;
};

}  // namespace udop
