#pragma once

#include <vector>

#include "scheduler/score.hpp"
#include "scheduler/selections.hpp"

namespace udop {

/// A lineup for each crew of one way to group the nodes.
struct Entry {
    const std::vector<NodeCrew>* crews = nullptr;
    Selection selection;
};

/// Packs the entries in a few ways each, the most promising first, and the winner in many. It skips those that
/// cannot win, and on a large problem stops after a fixed effort. An earlier entry wins a tie.
Scored best_packing(const Problem& problem, const std::vector<Entry>& entries);

}  // namespace udop
