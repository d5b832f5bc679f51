#include "runtime/team.hpp"

#include <set>

#include "runtime/block.hpp"

namespace udop {
namespace {

std::vector<int> workers_in(const Box& shares, const Point& parts) {
    const Point strides = dense_strides(parts);
    std::vector<int> workers;
    for_each_point(shares, [&](const Point& at) {
        long worker = 0;
        for (int axis = 0; axis < at.rank(); axis++) worker += at[axis] * strides[axis];
        workers.push_back(static_cast<int>(worker));
    });
    return workers;
}

/// Grows a box of shares from `first`, along the fastest axis first, over free workers in the same memory.
Team grow_team(const Stage& stage, int first, const std::vector<bool>& taken) {
    const Worker& leader = stage.workers[first];
    const auto may_join = [&](int worker) {
        return !taken[worker] && stage.workers[worker].host == leader.host &&
               stage.workers[worker].gpu == leader.gpu;
    };
    Box shares = shares_of_worker(stage, first);
    for (int axis = shares.rank() - 1; axis >= 0; axis--) {
        for (; shares.end[axis] < stage.parts[axis]; shares.end[axis]++) {
            Box layer = shares;
            layer.begin[axis] = layer.end[axis]++;
            if (!std::ranges::all_of(workers_in(layer, stage.parts), may_join)) break;
        }
    }
    return {leader.host, memory_of(stage, leader), shares, workers_in(shares, stage.parts)};
}

}  // namespace

std::vector<std::vector<Team>> form_teams(const Stage& stage) {
    const auto workers = static_cast<int>(stage.workers.size());
    std::vector<std::vector<Team>> lanes;
    if (stage.parts.rank() == 0) {
        for (int copy = 0; copy < workers; copy++)
            lanes.push_back(
                {Team{stage.workers[copy].host, memory_of(stage, stage.workers[copy]), {}, {copy}}});
        return lanes;
    }

    std::vector<Team>& teams = lanes.emplace_back();
    std::vector<bool> taken(workers);
    for (int first = 0; first < workers; first++) {
        if (taken[first]) continue;
        teams.push_back(grow_team(stage, first, taken));
        for (const int worker : teams.back().workers) taken[worker] = true;
    }
    return lanes;
}

std::vector<int> hosts_of(const std::vector<Team>& teams) {
    std::vector<int> hosts;
    std::set<int> seen;
    for (const Team& team : teams)
        if (seen.insert(team.host).second) hosts.push_back(team.host);
    return hosts;
}

Box shares_of_worker(const Stage& stage, int worker) {
    const Point position = unravel(worker, stage.parts);
    Box shares{position, position};
    for (int axis = 0; axis < shares.rank(); axis++) shares.end[axis]++;
    return shares;
}

Box points_of_shares(const Stage& stage, const Point& extents, const Box& shares) {
    Box points = shares;
    for (int axis = 0; axis < extents.rank(); axis++) {
        points.begin[axis] = share_begin(stage, axis, extents[axis], shares.begin[axis]);
        points.end[axis] = share_begin(stage, axis, extents[axis], shares.end[axis]);
    }
    return points;
}

}  // namespace udop
