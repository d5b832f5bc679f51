#include "model/planning/tiles.hpp"

#include <bit>
#include <cmath>
#include <set>

#include "base/pass.hpp"
#include "model/planning/sizes.hpp"

namespace udop {
namespace {

double points_of(const Point& extents) {
    double points = 1;
    for (const long extent : extents) points *= static_cast<double>(std::max(extent, 1L));
    return points;
}

bool is_cut(const Port& port) {
    return std::ranges::any_of(port.axes, [](const Axis& axis) { return axis.split_axis != none; });
}

long widest_halo(const Node& node, int split_axis) {
    long halo = 0;
    for (const Port& input : node.inputs) halo = std::max(halo, split_halo(node, input)[split_axis]);
    return halo;
}

/// The power of two below an extent.
long narrower(long extent) {
    return static_cast<long>(std::bit_floor(static_cast<unsigned long>(extent - 1)));
}

/// Narrows the axes from `first_axis` on until `suits` is content, each time the one that loses least by it.
template <class Predicate>
Point narrowed(Point tile, const Grid& grid, int first_axis, const Predicate& suits) {
    // A long row is what vectors and prefetchers thrive on, and an axis without a halo costs nothing to cut.
    constexpr double row_preference = 64, least_reach = 0.125;
    while (!suits(tile)) {
        int best = none;
        double most_room = 0;
        for (int axis = first_axis; axis < tile.rank(); axis++) {
            const bool is_row = axis == tile.rank() - 1;
            if (tile[axis] < 2 * (is_row ? shortest_row(grid) : std::max(2 * grid.reach[axis], 1L))) continue;
            const double room = static_cast<double>(tile[axis]) / (is_row ? row_preference : 1) /
                                std::max(static_cast<double>(grid.reach[axis]), least_reach);
            if (room <= most_room) continue;
            best = axis;
            most_room = room;
        }
        if (best == none) break;
        tile[best] = narrower(tile[best]);
    }
    return tile;
}

/// The bytes of a tile with what a pass reads round it.
double working_set(const Grid& grid, Point tile, long depth) {
    for (int axis = 0; axis < tile.rank(); axis++)
        tile[axis] = std::min(tile[axis] + (depth + 1) * grid.reach[axis], grid.extents[axis]);
    return points_of(tile) * grid.point_bytes;
}

/// Columns of tiles, each swept along the first axis in steps that are just worth a call.
Point skewed_tile(const Grid& grid, long depth, long workers, double room) {
    constexpr double bytes_of_a_call = 128 << 10, rows_of_a_call = 16;
    const auto is_worth_a_call = [&](const Point& tile) {
        const double points = points_of(tile);
        return points * grid.point_bytes >= bytes_of_a_call &&
               points >= rows_of_a_call * static_cast<double>(tile[tile.rank() - 1]);
    };
    const auto with_height = [&](Point tile) {
        tile[0] = 1;
        while (!is_worth_a_call(tile) && tile[0] < grid.extents[0]) tile[0] *= 2;
        return tile;
    };
    return with_height(narrowed(grid.extents, grid, 1, [&](const Point& tile) {
        return working_set(grid, with_height(tile), depth) <= room &&
               keeps_busy({depth, tile}, grid, workers);
    }));
}

/// The more dimensions a tile has, the sooner its margins outgrow it.
long modelled_depth(const Fusable& fusable, const Grid& grid) {
    constexpr long for_lines = 32, for_planes = 16, for_volumes = 4;
    const long points = grid.extents.rank() == 1   ? for_lines
                        : grid.extents.rank() == 2 ? for_planes
                                                   : for_volumes;
    return std::min(std::max(points / std::max(std::ranges::max(grid.reach), 1L), 2L), fusable.most_depth);
}

}  // namespace

double Grid::bytes() const { return points_of(extents) * point_bytes; }

Grid grid_of(const Dataflow& flow, int first_node, int end_node) {
    Grid grid{likely_split_extents(flow.nodes[first_node]), reach_of(flow, first_node, end_node)};
    const Point fixed = split_extents(flow.nodes[first_node], fixed_extents(flow.nodes[first_node]));
    for (int axis = 0; axis < fixed.rank(); axis++) grid.is_guessed[axis] = fixed[axis] < 0;
    const auto add = [&](const Port& port, const Node& node) {
        if (is_cut(port)) grid.point_bytes += likely_bytes(port, node) / points_of(grid.extents);
    };
    for (int node = first_node; node < end_node; node++)
        for (const Port& output : flow.nodes[node].outputs) add(output, flow.nodes[node]);
    const auto is_member = [&](PortRef end) { return end.node >= first_node && end.node < end_node; };
    std::set<PortRef> sources;
    for (const Link& link : flow.links)
        if (is_member(link.to) && !is_member(link.from) && !link.carry && sources.insert(link.from).second)
            add(flow.nodes[link.to.node].inputs[link.to.port], flow.nodes[link.to.node]);
    grid.point_bytes = std::max(grid.point_bytes, 1.0);
    return grid;
}

Point reach_of(const Dataflow& flow, int first_node, int end_node) {
    Point reach = Point::filled(static_cast<int>(flow.nodes[first_node].split.size()), 0);
    for (int node = first_node; node < end_node; node++)
        for (int axis = 0; axis < reach.rank(); axis++) reach[axis] += widest_halo(flow.nodes[node], axis);
    return reach;
}

Grid part_on_a_host(Grid grid, const Point& parts, long shares) {
    for (int axis = parts.rank() - 1; axis >= 0; axis--) {
        const long taken = std::min(parts[axis], shares);
        shares /= taken;
        grid.extents[axis] =
            std::min((grid.extents[axis] + parts[axis] - 1) / parts[axis] * taken, grid.extents[axis]);
    }
    return grid;
}

bool fits_own_caches(const Grid& grid, long workers, const Caches& caches) {
    // Arrays of a few times their size still come from the shared cache as fast as a kernel takes them.
    constexpr double leeway = 4;
    return grid.bytes() <= leeway * caches.own * static_cast<double>(workers);
}

Tiling modelled_tiling(const Fusable& fusable, const Grid& grid, long workers, const Caches& caches) {
    // Other data streams through the shared cache too, and other programs use it.
    constexpr double usable_share = 0.25, most_of_shared = 4 << 20;
    const long depth = fusable.pin.depth.value_or(modelled_depth(fusable, grid));
    if (fusable.pin.tile) return {depth, *fusable.pin.tile};

    const double shared =
        std::min(caches.shared * usable_share / static_cast<double>(workers), most_of_shared);
    Point tile = depth > 1 && grid.extents.rank() > 1
                     ? skewed_tile(grid, depth, workers, caches.own + shared)
                     : narrowed(grid.extents, grid, 0, [&](const Point& narrow) {
                           return working_set(grid, narrow, depth) <= caches.own;
                       });
    // All of an axis that was guessed may be far more than fits.
    for (int axis = 0; axis < tile.rank(); axis++)
        if (tile[axis] >= grid.extents[axis] && !grid.is_guessed[axis]) tile[axis] = 0;
    return {depth, tile};
}

bool fits_shared_cache(const Tiling& tiling, const Grid& grid, const Caches& caches) {
    Point tile = tiling.tile;
    for (int axis = 0; axis < tile.rank(); axis++)
        if (tile[axis] == 0) tile[axis] = grid.extents[axis];
    return working_set(grid, tile, tiling.depth) <= caches.shared;
}

bool keeps_busy(const Tiling& tiling, const Grid& grid, long workers) {
    if (tiling.depth == 1 || grid.extents.rank() == 1) return true;
    long columns = 1;
    for (int axis = 1; axis < grid.extents.rank(); axis++)
        if (tiling.tile[axis] > 0)
            columns *= (grid.extents[axis] + tiling.tile[axis] - 1) / tiling.tile[axis];
    return columns >= workers;
}

long shortest_row(const Grid& grid) {
    constexpr long points = 512;
    return std::max(points, 2 * grid.reach[grid.reach.rank() - 1]);
}

long pass_margin(const Dataflow& flow, const Fusion& fusion, int node, int split_axis) {
    long margin = 0;
    for (int member = fusion.first_node; member < fusion.end_node; member++)
        margin +=
            widest_halo(flow.nodes[member], split_axis) * (fusion.tiling.depth - (member <= node ? 1 : 0));
    return margin;
}

double recomputed(const Grid& grid, const Point& part, long depth) {
    double growth = 1;
    for (int axis = 0; axis < part.rank(); axis++) {
        if (part[axis] >= grid.extents[axis]) continue;
        // The margin shrinks to nothing over a pass, so on average half of it is there, towards each neighbour.
        const double neighbours = 2 * part[axis] + 1 >= grid.extents[axis] ? 1 : 2;
        growth *= 1 + neighbours * static_cast<double>((depth - 1) * grid.reach[axis]) / 2 /
                          static_cast<double>(std::max(part[axis], 1L));
    }
    return growth - 1;
}

double recomputed_past_edges(const Dataflow& flow, const Fusion& fusion, const Grid& grid,
                             const Point& part) {
    const Pass pass = unroll(flow, fusion.first_node, fusion.end_node, fusion.tiling.depth);
    double points = 0;
    for (const Level& level : pass.levels) {
        Point domain = part;
        for (int axis = 0; axis < part.rank(); axis++)
            if (pass.wraps[axis] && part[axis] >= grid.extents[axis]) domain[axis] += 2 * level.margin[axis];
        points += points_of(domain);
    }
    return points / static_cast<double>(pass.levels.size()) / points_of(part) - 1;
}

FusedCost at_best_depth(const FusedCost& fused, const Grid& grid, const Point& part) {
    constexpr double real_gain = 0.98;
    // What tiling saves is the traffic of all iterations but one.
    const auto saved = [](long depth) { return 1 - 1 / static_cast<double>(depth); };
    const auto time_of = [&](const FusedCost& some) {
        return some.ratio * (1 + recomputed(grid, part, some.fusion.tiling.depth));
    };
    FusedCost best = fused;
    for (long depth = 2; depth < fused.fusion.tiling.depth; depth++) {
        FusedCost shallower{fused.fusion,
                            1 - (1 - fused.ratio) * saved(depth) / saved(fused.fusion.tiling.depth), true};
        shallower.fusion.tiling.depth = depth;
        if (time_of(shallower) < time_of(best)) best = shallower;
    }
    return fused.ratio < 1 && time_of(best) < time_of(fused) * real_gain ? best : fused;
}

long fewest_cores(const Cluster& cluster) {
    return std::ranges::min_element(cluster.groups, {}, &HostGroup::cores)->cores;
}

}  // namespace udop
