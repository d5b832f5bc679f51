#pragma once

#include <algorithm>

#include "runtime/stopwatch.hpp"

namespace udop {

/// How long a reader lets its queue be. One that gets through small tokens quickly lengthens it. Before a slow one it
/// stays short, so that a drain is too.
class Allowance {
public:
    /// A belt's tokens go so fast that a pipe's worth would not last while credits return.
    static constexpr long longest_pipe = 256, longest_belt = 1024;

    Allowance(long capacity, long most_tokens, bool crosses_hosts)
        : capacity_(capacity), most_tokens_(most_tokens), crosses_hosts_(crosses_hosts) {}

    /// Credits cross hosts in batches.
    [[nodiscard]] long credit_batch() const {
        return crosses_hosts_ ? std::clamp(capacity_ / 2, 1L, longest_pipe) : 1;
    }
    /// The tokens that may be under way: the capacity, and what a batch of credits may hold back.
    [[nodiscard]] long window() const { return capacity_ + credit_batch() - 1; }
    [[nodiscard]] long widest_window(long token_bytes) const {
        return Allowance(std::max(capacity_, longest(token_bytes)), most_tokens_, crosses_hosts_).window();
    }

    /// Counts a token that the reader has taken, and tells whether it is time for `review`.
    bool count_token() {
        return capacity_ < most_tokens_ && ++taken_in_round_ >= queues_in_a_round * capacity_;
    }
    /// Gives what the window has grown by.
    long review(long token_bytes);

private:
    static constexpr long most_bytes = 256 << 10, queues_in_a_round = 16;

    [[nodiscard]] long longest(long token_bytes) const {
        return std::min(most_tokens_, most_bytes / std::max(token_bytes, 1L));
    }

    long capacity_;
    long most_tokens_;
    bool crosses_hosts_;
    long taken_in_round_ = 0;
    Stopwatch round_;
};

}  // namespace udop
