#pragma once

#include <functional>
#include <vector>

#include "embedder/flows.hpp"

// The search that moves both cores' workers among hosts, and hosts' workers among switches.
namespace udop {

/// Items that exchange data, each in a slot of its own. Item i starts in slot i, and further slots start empty.
/// The slots are in bins, inside which data moves for free.
struct SwapProblem {
    int items = 0;
    std::vector<Flow> flows;  ///< Between items.
    std::vector<int> bin_of_slot;
    std::function<double(int bin, int other)> distance;
    std::function<bool(int item, int slot)> may_move;
    /// Whether the items may be in these slots. Every answer costs much, so only `most_trials` are asked for.
    std::function<bool(const std::vector<int>& slot_of_item)> accepts;
    long most_trials = 1;
    double least_gain = 0;  ///< Of a swap, in bytes times distance.
};

/// Each item's slot, after swaps that lower the sum of bytes times distance. It is the start, or was accepted.
/// The effort is bounded by a count, so the result does not depend on this machine's speed.
std::vector<int> swap_closer(const SwapProblem& problem);

}  // namespace udop
