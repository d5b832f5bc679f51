#pragma once

#include <vector>

#include "runtime/lane_pipes.hpp"
#include "runtime/site.hpp"

namespace udop {

/// The talk among the hosts of one lane of a gang. All of them make the same calls in the same order, so one
/// pipe for each pair carries it all.
class Crew {
public:
    Crew(const Site& site, int gang, int lane);

    [[nodiscard]] bool is_alone() const { return hosts_.size() == 1; }
    [[nodiscard]] int leader() const { return hosts_.front(); }
    /// Where this host notes the lane's progress, and in a traced run its waits.
    [[nodiscard]] Odometer& odometer() const { return odometer_; }
    [[nodiscard]] Tracer::Track* waits() const { return waits_; }

    /// Gives every host the token that `root` has.
    Task<> broadcast(Token& token, int root);
    /// Gives the first of `hosts` the first label that any has, and the most final kind: an end, else a gap.
    Task<> gather_outcome(Token& outcome, const std::vector<int>& hosts);
    /// Combines the hosts' blocks into that of the first, in a fixed order.
    Task<> reduce(Reduction reduction, const BlockPtr& block, const std::vector<int>& hosts);

private:
    Task<> send(int host, Token token);

    const Site& site_;
    const std::vector<int>& hosts_;
    Odometer& odometer_;
    Tracer::Track* waits_;
    LanePipes pipes_;
};

}  // namespace udop
