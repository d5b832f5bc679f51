#pragma once

#include <string>
#include <vector>

#include "udop/pipeline.hpp"

namespace udop::bench {

/// A straight chain of one kernel, `stage(in, out, words, rounds)`.
struct Chain {
    std::string program;
    std::size_t block_bytes = 0;
    std::size_t work_items = 1;
    std::vector<int> rounds;  ///< Of each stage.
    Pipeline::Reader read;
    Pipeline::Writer write;
};

/// Each gives the seconds from the first block's reading to the last one's writing, without building.

/// One block at a time through one queue of the first device.
double run_sequentially(const Chain& chain);

/// As an expert would write it for the first device: a queue for each stage and each transfer, rings of buffers,
/// and events in place of barriers.
double run_pipelined_by_hand(const Chain& chain);

}  // namespace udop::bench
