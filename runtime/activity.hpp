#pragma once

#include <atomic>
#include <cstddef>
#include <span>

namespace udop {

/// What one thread's kernel is working on. A signal handler may read it.
struct alignas(64) Activity {
    std::atomic<const char*> node = nullptr;  ///< Null outside kernels.
    std::atomic<const char*> phase = nullptr;
    std::atomic<long> firing = -1;  ///< Negative in SETUP and FINISH.

    /// For kernels that are called in turn on one token: each then only stores its `node`.
    void begin_firing(long index) {
        phase.store("firing", std::memory_order_relaxed);
        firing.store(index, std::memory_order_relaxed);
    }
    void leave() { node.store(nullptr, std::memory_order_relaxed); }

    static Activity& of_this_thread();
    static std::span<Activity> of_all_threads();
};

/// Marks the calling thread as being in a node's kernel.
class ActivityScope {
public:
    ActivityScope(const char* node, const char* phase, long firing);
    ActivityScope(const ActivityScope&) = delete;
    ActivityScope& operator=(const ActivityScope&) = delete;
    ~ActivityScope();
};

}  // namespace udop
