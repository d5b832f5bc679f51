#pragma once

#include "cltrace/analysis/order.hpp"

namespace udop::cltrace {

enum class Hazard { read_after_write, through_host, write_after_read, write_after_write };

struct Dependence {
    int from;
    int to;
    Hazard hazard;
    int buffer;               ///< `none` through the host.
    bool is_certain = true;   ///< Both surely touch a byte in common, as far as a kernel's argument tells.
    bool is_implied = false;  ///< It is false, and true dependences order the pair anyway.

    [[nodiscard]] bool is_true() const { return hazard <= Hazard::through_host; }
};

/// Gives the samples that show a change by the host their accesses, and numbers the commands.
void find_host_changes(History& history, const Order& order);

/// Sorted by `to`. It may add to the warnings.
std::vector<Dependence> find_dependences(History& history);

}  // namespace udop::cltrace
