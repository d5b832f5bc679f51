#pragma once

#include <vector>

#include "base/program.hpp"

namespace udop {

/// One of a host's memories. By default the host's own.
struct MemoryId {
    int gpu = none;
    Api api = Api::cuda;

    auto operator<=>(const MemoryId&) const = default;
};

inline MemoryId memory_of(const Stage& stage, const Worker& worker) {
    return worker.gpu == none ? MemoryId() : MemoryId{worker.gpu, stage.api};
}

/// Workers of one node that share their arrays: they use one memory, and their shares form a box.
/// Halos only ever move between teams.
struct Team {
    int host = 0;
    MemoryId memory;
    Box shares;                ///< In the grid of `Stage::parts`.
    std::vector<int> workers;  ///< Indices in `Stage::workers`.

    [[nodiscard]] bool on_gpu() const { return memory.gpu != none; }
};

/// The teams of each copy of the node. The first team has the copy's first worker.
std::vector<std::vector<Team>> form_teams(const Stage& stage);

/// The teams' hosts, each once, in order.
std::vector<int> hosts_of(const std::vector<Team>& teams);

/// The box of the grid of parts that holds just this worker's share.
Box shares_of_worker(const Stage& stage, int worker);

/// The points of the split dimensions in a box of the stage's shares.
Box points_of_shares(const Stage& stage, const Point& extents, const Box& shares);

}  // namespace udop
