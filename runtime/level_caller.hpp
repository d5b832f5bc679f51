#pragma once

#include <deque>
#include <vector>

#include "runtime/pass_geometry.hpp"
#include "runtime/team_runner.hpp"

namespace udop {

/// What one worker has reduced in a pass, by level and output. Null but for reductions, and empty for a level
/// whose reductions nobody reads.
using Partials = std::vector<std::vector<BlockPtr>>;

/// One team's part of one pass.
struct TeamPass {
    const PassGeometry& geometry;
    const std::vector<Firing>& firings;  ///< By level.
    const Point& tile;
    Memory& memory;
    Box share;
    /// These are by fused node. An input from inside the pass has no block.
    std::vector<TeamRunner*> teams;
    std::vector<std::vector<BlockPtr>> inputs;
    std::vector<Partials> partials;  ///< By worker.

    [[nodiscard]] int workers() const { return static_cast<int>(teams.front()->members().size()); }
    [[nodiscard]] TeamRunner& team(int level) const { return *teams[geometry.member(level)]; }
};

/// Each at its identity.
Partials start_partials(const TeamPass& pass);

/// Where a level leaves one of its outputs.
struct LevelTarget {
    Block* block = nullptr;
    bool has_rim = false;  ///< The `border` is in place already.
};

/// By level and output.
using LevelTargets = std::vector<std::vector<LevelTarget>>;

/// Computes boxes of a pass's levels on one worker.
class LevelCaller {
public:
    LevelCaller(const TeamPass& pass, int worker);

    /// Computes a box of the level's domain, with its rim and with what that box gives past the array's edges.
    /// A reduction's target gets only the points within `counted`, since others compute the rest too.
    void compute(int level, const Box& box, const LevelTargets& targets, const Box& counted);

private:
    void compute_period(int level, const Box& box, const Point& shift, const LevelTargets& targets,
                        const Box& counted);
    [[nodiscard]] const Block& source(int level, int input, const LevelTargets& targets) const;
    [[nodiscard]] const Block& seen_from(const Point& shift, const Block& block, const Port& port);
    void call(int level, const Box& box, const std::vector<LevelTarget>& outputs, bool counts);

    const TeamPass& pass_;
    const PassGeometry& geometry_;
    int worker_;
    /// By fused node and output: takes what must not count. Null but for reductions.
    std::vector<std::vector<BlockPtr>> discards_;
    std::deque<Block> shifted_;
};

}  // namespace udop
