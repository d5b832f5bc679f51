#pragma once

#include "cltrace/analysis/analysis.hpp"

namespace udop::cltrace {

/// The commands that one node of a picture stands for.
struct Group {
    int first = none;
    long count = 0;
    double seconds = 0;
};

struct Folding {
    std::vector<Group> groups;  ///< In the order of their first commands.
    std::vector<int> group_of;  ///< `none` for a command that is not shown.
    bool is_folded = false;
};

Folding unfolded(const History& history);

/// Makes one group of the commands that come from one place in the program and do the same. That folds any loop, however it
/// is nested or broken off.
Folding folded(const History& history);

}  // namespace udop::cltrace
