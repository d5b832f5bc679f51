#pragma once

#include <map>
#include <vector>

#include "base/straight_runs.hpp"
#include "runtime/belt_ends.hpp"

namespace udop {

/// What joins one host's straight runs to each other and to everything else.
class Wiring {
public:
    /// `runs` are those of all hosts.
    Wiring(const Site& site, const std::vector<StraightRun>& runs);

    /// Each core has one for all its runs.
    Doorbell& bell(int core) { return bells_[core]; }
    /// Both are null for a link whose consumer reads the producer's slot.
    [[nodiscard]] Entrance* entrance(int link) const { return ends_[link].entrance.get(); }
    [[nodiscard]] Exit* exit(int link) const { return ends_[link].exit.get(); }

    /// Whether both of the link's ends are called straight, and it needs no pipe.
    [[nodiscard]] bool is_belt(int link) const;
    /// Whether the link stays within a run, which thus never waits for it.
    [[nodiscard]] bool is_inner(int link) const;
    /// Whether the link is a belt between two threads of one host.
    [[nodiscard]] bool joins_threads(int link) const;

private:
    Doorbell* bell_of(int node);

    const Site& site_;
    std::vector<int> run_of_node_;
    std::map<int, Doorbell> bells_;
    std::vector<BeltEnds> ends_;
};

}  // namespace udop
