// What a kernel carries from one block of a stream to the next, so that the blocks' lengths do not matter.
#pragma once

#include <algorithm>
#include <vector>

namespace components {

template <class T>
class History {
public:
    // Just past the newest of the kept samples.
    [[nodiscard]] const T* end() const { return past_.data() + past_.size(); }

    // Gives a copy of the block's first `reach` samples, in front of which lie as many of the stream's earlier
    // ones. Those that were not kept are 0.
    const T* seam(const T* block, long length, long reach) {
        const long old = std::min(static_cast<long>(past_.size()), reach);
        seam_.assign(reach - old, T{});
        seam_.insert(seam_.end(), end() - old, end());
        seam_.insert(seam_.end(), block, block + std::min(length, reach));
        return seam_.data() + reach;
    }

    // Moves on by one block, and keeps the stream's last `wanted` samples.
    void advance(const T* block, long length, long wanted) {
        const long fresh = std::min(length, wanted);
        const long old = std::min(static_cast<long>(past_.size()), wanted - fresh);
        past_.erase(past_.begin(), past_.end() - old);
        past_.insert(past_.end(), block + length - fresh, block + length);
    }

private:
    std::vector<T> past_;
    std::vector<T> seam_;
};

// Where outputs fall: every `down` ticks, of which an input sample has `up`.
struct Cadence {
    long up;
    long down;
    long next;  // The tick of the next output, from the start of the current block.

    [[nodiscard]] long outputs_in(long length) const {
        return length * up > next ? (length * up - next - 1) / down + 1 : 0;
    }

    [[nodiscard]] UDOP_HOST_DEVICE long tick_of(long output) const { return next + output * down; }

    void advance(long length) { next = tick_of(outputs_in(length)) - length * up; }
};

}  // namespace components
