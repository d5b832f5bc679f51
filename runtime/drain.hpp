#pragma once

#include <atomic>

#include "runtime/stopwatch.hpp"

namespace udop {

/// A request that the sources stop and the run wind down. One thread makes it, and any may ask.
class Drain {
public:
    void request() {
        if (is_requested()) return;
        since_request_ = {};
        requested_.store(true, std::memory_order_release);  // Publishes the stopwatch.
    }
    [[nodiscard]] bool is_requested() const { return requested_.load(std::memory_order_acquire); }
    [[nodiscard]] bool has_lasted(double seconds) const {
        return is_requested() && since_request_.seconds() >= seconds;
    }

private:
    std::atomic<bool> requested_ = false;
    Stopwatch since_request_;
};

}  // namespace udop
