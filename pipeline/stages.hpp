#pragma once

#include "pipeline/mapping.hpp"

namespace udop::pipeline {

using PartList = std::vector<int>;

struct StagePlan {
    PartList parts;  ///< A thread fires them in turn for each block.
    double seconds = 0;
    int copies = 1;  ///< So many threads take the blocks in turn.
};

/// Orders the knots by list scheduling, and cuts that list into stages, so that every cut is feed-forward. Neighbours on
/// one device share a stage while a few copies of it keep the pace, since each hand-over wakes a thread.
std::vector<StagePlan> cut_stages(const Dependences& dependences, const Wiring& wiring, const Times& times,
                                  const Mapping& mapping);

}  // namespace udop::pipeline
