// Keeps the blocks of a launch within a few planes of each other. Neighbouring tiles read the same margins, and
// the second reader finds them in the L2 cache only if it comes soon after the first.
//
// No result depends on the pace. So a block that waits in vain, as when the others have no multiprocessor
// yet, goes on alone.
#pragma once

namespace himeno {

class Pace {
public:
    // The counter starts at 0, and counts the steps that all blocks have begun.
    __device__ explicit Pace(unsigned* counter) : counter_(counter) {}

    // `blocks` is how many make this step. The counter is read now and looked at later, which hides the time
    // that reading takes.
    __device__ void begin_step(int blocks) {
        due_ += blocks;
        if (threadIdx.x == 0) atomicAdd(counter_, 1);
        look();
    }

    // Holds the first warp, and through its barriers the block, while it is more than a step ahead of the
    // average. The vote keeps the warp whole: a thread that waits alone can stay apart from it in later steps.
    __device__ void end_step() {
#pragma unroll 1
        for (int polls = 0; __any_sync(~0U, is_ahead()); polls++) {
            look();
            alone_ = polls == patience;
        }
    }

private:
    static constexpr int patience = 200;

    __device__ void look() {
        if (threadIdx.x == 0) seen_ = *static_cast<volatile unsigned*>(counter_);
    }

    __device__ bool is_ahead() const {
        return threadIdx.x == 0 && !alone_ && static_cast<int>(due_ - seen_) > static_cast<int>(gridDim.x);
    }

    unsigned* const counter_;
    unsigned due_ = 0, seen_ = 0;
    bool alone_ = false;
};

}  // namespace himeno
