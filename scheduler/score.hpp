#pragma once

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// How good a placed schedule is. Less is better.
struct Score {
    double excess_bytes = 0;  ///< By which memories overflow.
    double seconds = 0;       ///< Of the run, and a trifle for each host and worker, which settles ties.

    /// Whether it is less by more than rounding.
    [[nodiscard]] bool beats(const Score& other) const;
};

Score score_of(const Problem& problem, const Schedule& schedule);

}  // namespace udop
