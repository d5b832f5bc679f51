#pragma once

#include "model/cluster.hpp"
#include "model/planning/fusable.hpp"

// A model of tiling: which tiles fit the caches, and what deep halos cost between hosts.
namespace udop {

/// In bytes. The defaults are those of a modest server.
struct Caches {
    double own = 1 << 20;      ///< A core's largest private one.
    double shared = 32 << 20;  ///< The last level.
};

/// The grid that neighbours pass over together.
struct Grid {
    Point extents;           ///< Of the split dimensions, guessed where they are fixed only at run time.
    Point reach;             ///< How far one iteration of all the nodes reads round a point.
    double point_bytes = 0;  ///< Of all the arrays that are cut, each counted once.
    std::array<bool, max_split_rank> is_guessed{};

    [[nodiscard]] double bytes() const;
};

Grid grid_of(const Dataflow& flow, int first_node, int end_node);
Point reach_of(const Dataflow& flow, int first_node, int end_node);

/// The part of the grid that a host has, if it takes so many of the shares.
Grid part_on_a_host(Grid grid, const Point& parts, long shares);

/// Whether the workers' private caches hold the whole grid, so that tiles have nothing to gain.
bool fits_own_caches(const Grid& grid, long workers, const Caches& caches);

/// A tiling that keeps to the pin, and whose arrays stay in the caches of so many workers on one host.
Tiling modelled_tiling(const Fusable& fusable, const Grid& grid, long workers, const Caches& caches);

/// Whether one tile fits the shared cache at all. Where axes that are not split make each point large, none may.
bool fits_shared_cache(const Tiling& tiling, const Grid& grid, const Caches& caches);

/// Whether each of a host's workers gets something to do. Skewed tiles are shared out by columns.
bool keeps_busy(const Tiling& tiling, const Grid& grid, long workers);

/// The fewest points of a row that are worth a kernel's call.
long shortest_row(const Grid& grid);

/// How far beyond their halos a node of the fusion needs its inputs, along one split dimension, for a whole pass.
long pass_margin(const Dataflow& flow, const Fusion& fusion, int node, int split_axis);

/// The points that a host computes for its neighbours' sake, as a fraction of those of its own `part`.
double recomputed(const Grid& grid, const Point& part, long depth);

/// Likewise past the periodic edges of the axes that the host has whole.
double recomputed_past_edges(const Dataflow& flow, const Fusion& fusion, const Grid& grid, const Point& part);

/// The same fusion where a host has only that part: less deep, if that saves more computing than it adds traffic.
FusedCost at_best_depth(const FusedCost& fused, const Grid& grid, const Point& part);

/// The fewest cores that a host of the cluster has.
long fewest_cores(const Cluster& cluster);

}  // namespace udop
