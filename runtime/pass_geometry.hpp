#pragma once

#include <functional>
#include <vector>

#include "base/pass.hpp"
#include "runtime/firing.hpp"
#include "runtime/footprint.hpp"

namespace udop {

/// An array that a level makes.
struct LevelProduct {
    Port port;  ///< Its output, with the widest halo and the boundary mode of its readers in the pass.
    Point shape;
    int last_reader = none;
    bool is_kept = false;  ///< It is wanted after the pass.
};

/// Where the levels of a pass compute, and what they make, for one size of their grid.
class PassGeometry {
public:
    /// `firing_of` gives a node's extents and shapes.
    PassGeometry(const Dataflow& flow, Pass pass, const std::function<const Firing&(int node)>& firing_of,
                 const std::function<bool(PortRef)>& is_kept, bool reduces_each_iteration);

    [[nodiscard]] int level_count() const { return static_cast<int>(pass_.levels.size()); }
    [[nodiscard]] const Level& level(int level) const { return pass_.levels[level]; }
    [[nodiscard]] const Node& node(int level) const { return flow_.nodes[pass_.levels[level].node]; }
    /// The position of the level's node among the fused ones, which is also that of its first level.
    [[nodiscard]] int member(int level) const { return pass_.levels[level].node - pass_.levels.front().node; }
    [[nodiscard]] bool is_in_last_iteration(int level) const {
        return pass_.levels[level].iteration == pass_.levels.back().iteration;
    }
    /// Whether anything reads the level's reductions.
    [[nodiscard]] bool reduces(int level) const {
        return reduces_each_iteration_ || is_in_last_iteration(level);
    }
    [[nodiscard]] const Point& grid() const { return grid_; }
    /// The corner of the points that the first level computes. Arrays' rows are aligned there, and so are tiles.
    [[nodiscard]] Point tile_origin() const { return rim_widths(node(0)); }
    [[nodiscard]] bool wraps(int split_axis) const { return pass_.wraps[split_axis]; }
    /// For a reduction, only its port and shape mean anything.
    [[nodiscard]] const LevelProduct& product(LevelPort output) const {
        return products_[output.level][output.port];
    }

    /// What the level must compute for the pass to give `region`. It goes past the edges that wrap.
    [[nodiscard]] Box domain(int level, const Box& region) const;
    /// The points of a product in that domain, and those past the edges that its readers need.
    [[nodiscard]] Box room(LevelPort output, const Box& region) const;

private:
    [[nodiscard]] Box grow(const Box& region, const Point& margin, const Point& overhang) const;

    const Dataflow& flow_;
    Pass pass_;
    bool reduces_each_iteration_;
    Point grid_;
    std::vector<std::vector<LevelProduct>> products_;
};

}  // namespace udop
