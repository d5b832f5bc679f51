#include "runtime/core.hpp"

#include <thread>
#include <utility>

namespace udop {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr int spins_between_yields = 64;

thread_local Core* current_core = nullptr;

void perform(Job& job) {
    try {
        job.work();
    } catch (...) {
        job.failure = std::current_exception();
    }
}

}  // namespace

Core& Core::current() { return *current_core; }

void Core::post(std::coroutine_handle<> coroutine) {
    const std::scoped_lock lock(mutex_);
    coroutines_.push_back(coroutine);
    posted_++;
    coroutine_count_.fetch_add(1, relaxed);
    woken_.notify_one();
}

void Core::post(Job& job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(&job);
    job_count_.fetch_add(1, relaxed);
    woken_.notify_one();
}

void Core::wake() {
    const std::scoped_lock lock(mutex_);
    woken_.notify_one();
}

Tally Core::resumptions() {
    const std::scoped_lock lock(mutex_);
    return {posted_, resumed_.load(std::memory_order_acquire)};
}

void Core::interrupt() {
    interrupted_.store(true, relaxed);
    wake();
}

template <class Condition>
void Core::wait_until(const Condition& condition) {
    const auto bedtime = std::chrono::steady_clock::now() + idling_.spin;
    while (std::chrono::steady_clock::now() < bedtime) {
        if (idling_.poll) idling_.poll();
        for (int spin = 0; spin < spins_between_yields; spin++) {
            if (condition()) return;
            relax_processor();
        }
        std::this_thread::yield();
    }

    if (idling_.on_sleep) idling_.on_sleep(true);
    std::unique_lock lock(mutex_);
    woken_.wait(lock, condition);
    lock.unlock();
    if (idling_.on_sleep) idling_.on_sleep(false);
}

void Core::serve_until(const std::function<bool()>& condition) {
    current_core = this;
    const auto has_work = [&] { return job_count_.load(relaxed) > 0 || coroutine_count_.load(relaxed) > 0; };
    while (!condition()) {
        // Jobs go first, since other cores wait for them.
        if (!run_job() && !resume_coroutine()) wait_until([&] { return has_work() || condition(); });
    }
}

void Core::serve_jobs_until(const std::function<bool()>& condition) {
    while (!condition()) {
        if (!run_job()) wait_until([&] { return job_count_.load(relaxed) > 0 || condition(); });
    }
}

void Core::run_all(std::span<Job> jobs) {
    std::atomic<int> unfinished = 0;
    for (Job& job : jobs) {
        if (job.core == this) continue;
        job.requester = this;
        job.unfinished = &unfinished;
        unfinished.fetch_add(1, relaxed);
        job.core->post(job);
    }
    for (Job& job : jobs)
        if (job.core == this) perform(job);
    // Acquire pairs with the release in run_job, and makes the jobs' writes visible here.
    serve_jobs_until([&] { return unfinished.load(std::memory_order_acquire) == 0; });

    for (Job& job : jobs)
        if (job.failure) std::rethrow_exception(std::exchange(job.failure, nullptr));
}

bool Core::run_job() {
    if (job_count_.load(relaxed) == 0) return false;
    std::unique_lock lock(mutex_);
    Job& job = *jobs_.front();
    jobs_.pop_front();
    job_count_.fetch_sub(1, relaxed);
    lock.unlock();

    perform(job);
    Core& requester = *job.requester;  // The job may be gone once it counts as finished.
    if (job.unfinished->fetch_sub(1, std::memory_order_release) == 1) requester.wake();
    return true;
}

bool Core::resume_coroutine() {
    if (coroutine_count_.load(relaxed) == 0) return false;
    std::unique_lock lock(mutex_);
    const std::coroutine_handle<> coroutine = coroutines_.front();
    coroutines_.pop_front();
    coroutine_count_.fetch_sub(1, relaxed);
    lock.unlock();

    coroutine.resume();
    // Release: whoever sees this end also sees what the coroutine has begun.
    resumed_.store(resumed_.load(relaxed) + 1, std::memory_order_release);
    return true;
}

}  // namespace udop
