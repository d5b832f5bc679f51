#pragma once

#include <atomic>
#include <utility>
#include <vector>

#include "runtime/ferry.hpp"

namespace udop {

/// The part of a firing that other hosts wait for. Each worker computes its points of that first, and the last
/// to have done so sends them. They travel while the workers compute the rest.
class Shipment {
public:
    /// The ferry must have made room for the token, which is the node's `output`.
    void add(Ferry& ferry, const Token& token, const Node& node, const Port& output);
    [[nodiscard]] bool is_empty() const { return boxes_.empty(); }

    /// A box within a worker's own that can be left until after `arrive`. Empty if that would gain little.
    [[nodiscard]] Box interior_of(const Box& box, bool on_gpu) const;

    void expect(long workers) { awaited_ = workers; }
    void arrive() {
        // Acquire and release: the last worker sends what the others wrote.
        if (awaited_.fetch_sub(1, std::memory_order_acq_rel) == 1) send();
    }
    void send() const;

private:
    std::vector<std::pair<Ferry*, const Token*>> cargo_;
    std::vector<Box> boxes_;  // In the split dimensions.
    std::atomic<long> awaited_ = 0;
};

}  // namespace udop
