#include "runtime/allowance.hpp"

#include <utility>

namespace udop {

long Allowance::review(long token_bytes) {
    const double round_seconds = capacity_ < longest_pipe ? 1 : 0.05;
    taken_in_round_ = 0;
    if (std::exchange(round_, {}).seconds() > round_seconds) return 0;
    const long before = window();
    capacity_ = std::max(capacity_, std::min(2 * capacity_, longest(token_bytes)));
    return window() - before;
}

}  // namespace udop
