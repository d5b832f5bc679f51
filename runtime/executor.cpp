#include "runtime/executor.hpp"

#include <system_error>

namespace udop {

Executor::Executor(Options options) : options_(std::move(options)) {
    for (const int number : options_.cores) cores_.try_emplace(number, options_.idling);
}

void Executor::spawn(int core_number, Task<> task) {
    running_tasks_++;
    tasks_.push_back(supervise(std::move(task)));
    core(core_number).post(tasks_.back().handle());
}

Task<> Executor::supervise(Task<> task) {
    try {
        co_await task;
    } catch (...) {
        fail(std::current_exception());
    }
    if (--running_tasks_ == 0) wake_all();
}

void Executor::run() {
    for (std::jthread& thread : start_threads()) thread.join();
    const std::scoped_lock lock(failure_mutex_);
    if (failure_) std::rethrow_exception(failure_);
}

// None serves until all are there, or it might wait for ever for a job on a core without a thread.
std::vector<std::jthread> Executor::start_threads() {
    const std::scoped_lock lock(start_mutex_);
    std::vector<std::jthread> threads;
    threads.reserve(cores_.size());
    try {
        for (const auto& entry : cores_) threads.emplace_back(&Executor::serve, this, entry.first);
    } catch (const std::system_error&) {
        fail(std::current_exception());
    }
    serving_cores_ = static_cast<int>(threads.size());
    return threads;
}

void Executor::serve(int core_number) {
    { const std::scoped_lock until_all_have_started(start_mutex_); }
    if (options_.on_thread_start) options_.on_thread_start(core_number);
    Core& served = core(core_number);
    served.serve_until([this] { return running_tasks_ == 0 || abandoned_; });

    // After a failure, another core may be in the middle of a firing that needs this one.
    if (--serving_cores_ == 0) wake_all();
    served.serve_jobs_until([this] { return serving_cores_ == 0; });
}

void Executor::fail(const std::exception_ptr& failure) {
    const std::scoped_lock lock(failure_mutex_);
    if (failure_) return;
    failure_ = failure;
    if (options_.on_failure) options_.on_failure(failure);
    abandon();
}

void Executor::abandon() {
    abandoned_ = true;
    for (auto& entry : cores_) entry.second.interrupt();
}

Tally Executor::resumptions() {
    Tally total;
    for (auto& entry : cores_) {
        const Tally tally = entry.second.resumptions();
        total.begun += tally.begun;
        total.ended += tally.ended;
    }
    return total;
}

void Executor::wake_all() {
    for (auto& entry : cores_) entry.second.wake();
}

}  // namespace udop
