#pragma once

#include <limits>

#include "cltrace/analysis/history.hpp"

namespace udop::cltrace {

/// Which commands the program has put in order: by queues, events, barriers and the host's waits.
class Order {
public:
    static constexpr int never = std::numeric_limits<int>::max();

    explicit Order(const History& history);

    /// The first command that began after the host knew this one to be over.
    [[nodiscard]] int known_over_at(int command) const { return known_over_at_[command]; }
    /// Those whose end the host learns of from this call.
    [[nodiscard]] const std::vector<int>& completed_by(int command) const { return completed_by_[command]; }
    [[nodiscard]] std::vector<std::vector<int>> completions() && { return std::move(completed_by_); }

    /// In a tangle too large to search, it says yes.
    [[nodiscard]] bool precedes(int earlier, int later) const { return search(earlier, later, true); }
    /// Even if the host had not waited. In a tangle too large to search, it says no.
    [[nodiscard]] bool precedes_on_device(int earlier, int later) const {
        return search(earlier, later, false);
    }

private:
    void link_queues();
    void follow_host();
    [[nodiscard]] bool search(int earlier, int later, bool heeds_host) const;

    const std::vector<Command>& commands_;
    const std::vector<Queue>& queues_;
    std::vector<std::vector<int>> before_;
    std::vector<std::vector<int>> completed_by_;
    std::vector<int> known_over_at_;
    /// When the host let it go. That is later than its call for a user event.
    std::vector<int> released_at_;
    mutable std::vector<long> visited_;
    mutable long searches_ = 0;
};

}  // namespace udop::cltrace
