#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/core.hpp"
#include "runtime/task.hpp"

namespace udop {

/// Runs tasks on a fixed set of cores, with a thread for each.
class Executor {
public:
    struct Options {
        std::vector<int> cores;
        Idling idling;
        /// Runs first on each core's thread.
        std::function<void(int core)> on_thread_start;
        /// Told of the first failure at once, while other cores may still be in long kernels.
        std::function<void(const std::exception_ptr&)> on_failure;
    };

    explicit Executor(Options options);

    Core& core(int number) { return cores_.at(number); }
    void spawn(int core_number, Task<> task);

    /// Returns when every task has ended. If one fails, it abandons the others and rethrows.
    void run();
    /// Ends the run with a failure from outside the tasks. Any thread may call it.
    void fail(const std::exception_ptr& failure);
    /// Ends the run without a failure, leaving the tasks where they wait. Any thread may call it.
    void abandon();

    [[nodiscard]] bool has_tasks() const { return running_tasks_ > 0; }
    Tally resumptions();

private:
    Task<> supervise(Task<> task);
    std::vector<std::jthread> start_threads();
    void serve(int core_number);
    void wake_all();

    Options options_;
    std::map<int, Core> cores_;
    std::vector<Task<>> tasks_;
    std::atomic<int> running_tasks_ = 0;
    std::atomic<int> serving_cores_ = 0;
    std::atomic<bool> abandoned_ = false;
    std::mutex start_mutex_;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
};

}  // namespace udop
