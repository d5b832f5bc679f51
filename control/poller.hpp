#pragma once

#include <poll.h>

#include <optional>
#include <set>
#include <vector>

#include "base/socket.hpp"

namespace udop::control {

/// What an event loop sleeps in. From its making on, the signals that would end the process are only reported,
/// but for those that we were told to ignore, as by nohup. A child's end wakes it.
class Poller {
public:
    Poller();

    /// Reports this signal too.
    void catch_signal(int signal);
    /// For the next `wait` only.
    void watch(const pollfd& interest) { watched_.push_back(interest); }
    void watch(const Descriptor& input) { watch({input.get(), POLLIN}); }
    /// Sleeps until something happens, for a tenth of a second at most.
    void wait();

    [[nodiscard]] bool has_input(const Descriptor& descriptor) const {
        return ready_.contains(descriptor.get());
    }
    std::optional<int> take_signal();
    /// Seconds since its making. Those in which the process was suspended do not count, so they end nothing.
    [[nodiscard]] double time() const { return time_; }

private:
    std::set<int> caught_;
    Descriptor signals_;
    std::vector<pollfd> watched_;
    std::set<int> ready_;
    double time_ = 0;
    double last_wake_;
};

/// Counts a user's requests to stop. One that comes by two routes, as from `timeout`, counts once.
class StopRequests {
public:
    /// Tells whether this is a new request.
    bool add(int signal, double time);
    [[nodiscard]] int count() const { return count_; }
    /// 0 if there was none.
    [[nodiscard]] int first_signal() const { return first_; }
    /// Whether tokens in flight may still drain: there was one request, by SIGINT or SIGTERM.
    [[nodiscard]] bool is_gentle() const;

private:
    int count_ = 0;
    int first_ = 0;
    int last_ = 0;
    double last_time_ = 0;
};

}  // namespace udop::control
