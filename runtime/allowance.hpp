#pragma once

#include <algorithm>

#include "runtime/stopwatch.hpp"

namespace udop {

/// How long a reader lets its queue be. One that gets through small tokens quickly lengthens it. Before a slow one it
/// stays short, so that a drain is too.
class Allowance {
public:
    static constexpr long most_tokens = 256;

    Allowance(long capacity, bool crosses_hosts) : capacity_(capacity), crosses_hosts_(crosses_hosts) {}

    /// Credits cross hosts in batches.
    [[nodiscard]] long credit_batch() const {
        return crosses_hosts_ ? std::clamp(capacity_ / 2, 1L, most_tokens) : 1;
    }
    /// The tokens that may be under way: the capacity, and what a batch of credits may hold back.
    [[nodiscard]] long window() const { return capacity_ + credit_batch() - 1; }
    [[nodiscard]] long widest_window(long token_bytes) const {
        return Allowance(std::max(capacity_, longest(token_bytes)), crosses_hosts_).window();
    }

    /// Counts a token that the reader has taken, and tells whether it is time for `review`.
    bool count_token() {
        return capacity_ < most_tokens && ++taken_in_round_ >= queues_in_a_round * capacity_;
    }
    /// Gives what the window has grown by.
    long review(long token_bytes);

private:
    static constexpr long most_bytes = 256 << 10, queues_in_a_round = 16;

    static long longest(long token_bytes) {
        return std::min(most_tokens, most_bytes / std::max(token_bytes, 1L));
    }

    long capacity_;
    bool crosses_hosts_;
    long taken_in_round_ = 0;
    Stopwatch round_;
};

}  // namespace udop
