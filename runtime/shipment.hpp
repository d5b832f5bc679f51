#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "base/box.hpp"

namespace udop {

/// The part of a firing that other hosts wait for. Each worker computes its points of that first, and the last
/// to have done so sends them. They travel while the workers compute the rest.
class Shipment {
public:
    /// `boxes` are in the split dimensions.
    Shipment(std::vector<Box> boxes, std::function<void()> send)
        : boxes_(std::move(boxes)), send_(std::move(send)) {}

    /// A box within a worker's own that can be left until after `arrive`. Empty if that would gain little.
    [[nodiscard]] Box interior_of(const Box& box, bool on_gpu) const;

    void expect(long workers) { awaited_ = workers; }
    void arrive() {
        // Acquire and release: the last worker sends what the others wrote.
        if (awaited_.fetch_sub(1, std::memory_order_acq_rel) == 1) send_();
    }

private:
    std::vector<Box> boxes_;
    std::function<void()> send_;
    std::atomic<long> awaited_ = 0;
};

}  // namespace udop
