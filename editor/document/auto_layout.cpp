#include "editor/document/auto_layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "editor/document/auto_layout_phases.hpp"

namespace udop::editor {
namespace {

using namespace layered;

constexpr double least_column_gap = 70;
constexpr double label_margin = 24;
constexpr double steep_column_gap = 260;  // The most that a gap grows to flatten its wires.
constexpr double island_gap = 60;
constexpr double screen_aspect = 1.6;
constexpr double lane_budget = 6000;
constexpr int most_boxes_to_retry = 60;

/// A connected part of the graph, with its own numbering and coordinates.
struct Island {
    std::vector<int> members;
    std::vector<LayoutBox> boxes;
    std::vector<LayoutArc> arcs;
    std::vector<Spot> spots;
    LayoutBox size;
};

/// Leaves out the arcs from a box to itself, which no placement can improve.
std::vector<Island> find_islands(const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs) {
    std::vector<int> leader(boxes.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto first_of = [&](int box) {
        while (leader.at(box) != box) box = leader[box] = leader[leader[box]];
        return box;
    };
    for (const LayoutArc& arc : arcs) {
        const int a = first_of(arc.from);
        const int b = first_of(arc.to);
        leader[std::max(a, b)] = std::min(a, b);
    }

    std::vector<Island> islands;
    std::vector<std::size_t> island_of(boxes.size());
    std::vector<int> number(boxes.size());
    for (int box = 0; box < std::ssize(boxes); box++) {
        island_of[box] = first_of(box) == box ? islands.size() : island_of[first_of(box)];
        if (island_of[box] == islands.size()) islands.emplace_back();
        Island& island = islands[island_of[box]];
        number[box] = static_cast<int>(island.members.size());
        island.members.push_back(box);
        island.boxes.push_back(boxes[box]);
    }
    for (const LayoutArc& arc : arcs) {
        if (arc.from == arc.to) continue;
        LayoutArc& local = islands[island_of[arc.from]].arcs.emplace_back(arc);
        local.from = number[arc.from];
        local.to = number[arc.to];
    }
    return islands;
}

std::vector<Link> bundle(const std::vector<LayoutArc>& arcs) {
    std::map<std::pair<int, int>, std::vector<LayoutArc>> bundles;
    for (const LayoutArc& arc : arcs) bundles[{arc.from, arc.to}].push_back(arc);
    std::vector<Link> links;
    for (auto& [ends, parallel] : bundles) {
        std::ranges::sort(parallel, {},
                          [](const LayoutArc& a) { return std::pair(a.to_y - a.from_y, a.from_y); });
        const LayoutArc& median = parallel[(parallel.size() - 1) / 2];
        const auto [top, bottom] = std::ranges::minmax(parallel, {}, &LayoutArc::from_y);
        links.push_back({.left = ends.first,
                         .right = ends.second,
                         .left_y = median.from_y,
                         .right_y = median.to_y,
                         .above = median.from_y - top.from_y,
                         .below = bottom.from_y - median.from_y,
                         .arcs = static_cast<int>(parallel.size()),
                         .delayed = std::ranges::all_of(parallel, &LayoutArc::delayed)});
    }
    return links;
}

int add_cell(Grid& grid, int column, double height) {
    const int cell = static_cast<int>(grid.cells.size());
    if (column >= std::ssize(grid.columns)) grid.columns.resize(column + 1);
    grid.cells.push_back({column, static_cast<int>(grid.columns[column].size()), height, {}, {}});
    grid.columns[column].push_back(cell);
    return cell;
}

void add_steps(Grid& grid, int index) {
    const Link& link = grid.links[index];
    const int last = grid.cells[link.right].column;
    Step step{.right = link.left, .right_y = link.left_y};
    for (int column = grid.cells[link.left].column + 1; column <= last; column++) {
        const int next = column == last ? link.right : add_cell(grid, column, link.above + link.below);
        step = {step.right, next, step.right_y, column == last ? link.right_y : link.above, index};
        grid.cells[step.left].out.push_back(static_cast<int>(grid.steps.size()));
        grid.cells[step.right].in.push_back(static_cast<int>(grid.steps.size()));
        grid.steps.push_back(step);
    }
}

Grid make_grid(const Island& island, double share) {
    Grid grid{.boxes = static_cast<int>(island.boxes.size()), .links = bundle(island.arcs)};
    break_cycles(grid.boxes, grid.links);
    const std::vector<int> column = choose_columns(grid.boxes, grid.links, share);
    for (int box = 0; box < grid.boxes; box++) add_cell(grid, column[box], island.boxes[box].height);

    // The longest links go without lanes if there would be too many.
    const auto lanes = [&](const Link& link) { return column[link.right] - column[link.left] - 1; };
    std::ranges::stable_sort(grid.links, {}, lanes);
    double lanes_left = lane_budget * share;
    for (int index = 0; index < std::ssize(grid.links); index++) {
        Link& link = grid.links[index];
        if (link.backward) {  // Its wires return underneath.
            link.left_y = island.boxes[link.left].height;
            link.right_y = island.boxes[link.right].height;
        }
        lanes_left -= lanes(link);
        if (lanes_left >= 0) add_steps(grid, index);
    }
    return grid;
}

/// Centres the boxes in their columns, and leaves room between those for labels and for steep wires.
void spread_columns(const Grid& grid, Island& island) {
    std::vector<double> widths(grid.columns.size());
    for (int box = 0; box < grid.boxes; box++) {
        double& width = widths[grid.cells[box].column];
        width = std::max(width, island.boxes[box].width);
    }
    std::vector<double> gaps(grid.columns.size(), least_column_gap);
    for (const LayoutArc& arc : island.arcs) {
        const int from = grid.cells[arc.from].column;
        const int to = grid.cells[arc.to].column;
        if (from > to) continue;
        const double rise =
            std::abs(island.spots[arc.from].y + arc.from_y - island.spots[arc.to].y - arc.to_y);
        double& gap = gaps[(from + to - 1) / 2];
        gap = std::max(
            {gap, arc.label_width + label_margin, std::min(rise / 3 / (to - from), steep_column_gap)});
    }
    std::vector<double> lefts = {0};
    for (std::size_t i = 0; i < widths.size(); i++)
        lefts.push_back(std::ceil(lefts[i] + widths[i] + gaps[i]));
    for (int box = 0; box < grid.boxes; box++) {
        const int column = grid.cells[box].column;
        island.spots[box].x = lefts[column] + std::floor((widths[column] - island.boxes[box].width) / 2);
    }
}

/// Returns how often a wire runs behind a box.
int place_boxes(const Grid& grid, Island& island, double share) {
    const std::vector<double> tops = choose_heights(grid);
    island.spots.clear();
    for (int box = 0; box < grid.boxes; box++) island.spots.push_back({0, tops[box]});
    spread_columns(grid, island);
    return dodge_wires(grid, island.boxes, island.arcs, island.spots, share);
}

/// Orders the columns as if every long link left and entered its boxes at that part of their height.
void gather_lanes(Grid& grid, double part, double share) {
    Grid pretended = grid;
    for (Step& step : pretended.steps) {
        if (grid.is_box(step.left) == grid.is_box(step.right)) continue;
        step.left_y = part * grid.cells[step.left].height;
        step.right_y = part * grid.cells[step.right].height;
    }
    reduce_crossings(pretended, share);
    grid.cells = std::move(pretended.cells);
    grid.columns = std::move(pretended.columns);
}

void lay_out_island(Island& island, double share) {
    Grid grid = make_grid(island, share);
    reduce_crossings(grid, share);
    int hidden = place_boxes(grid, island, share);
    // Two curves to one box cannot enclose much between them, so the lanes may do better all below or all above.
    for (const double part : {1.0, 0.0}) {
        if (hidden == 0 || grid.boxes > most_boxes_to_retry) break;
        Island other = island;
        gather_lanes(grid, part, share / 3);
        if (const int other_hidden = place_boxes(grid, other, share / 3); other_hidden < hidden) {
            hidden = other_hidden;
            island.spots = std::move(other.spots);
        }
    }

    const double top = std::ranges::min(island.spots, {}, &Spot::y).y;
    for (int box = 0; box < grid.boxes; box++) {
        Spot& spot = island.spots[box];
        spot.y -= top;
        island.size.width = std::max(island.size.width, spot.x + island.boxes[box].width);
        island.size.height = std::max(island.size.height, spot.y + island.boxes[box].height);
    }
}

/// Puts the islands on shelves, the largest first, so that the whole has about the shape of a screen.
std::vector<Spot> pack(std::vector<Island>& islands, std::size_t boxes) {
    std::ranges::stable_sort(islands, std::greater{},
                             [](const Island& a) { return std::pair(a.members.size(), a.size.height); });
    double area = 0;
    double widest = 0;
    for (const Island& island : islands) {
        area += (island.size.width + island_gap) * (island.size.height + island_gap);
        widest = std::max(widest, island.size.width);
    }
    const double shelf_width = std::max(widest, std::sqrt(area * screen_aspect));

    std::vector<Spot> spots(boxes);
    Spot corner;
    double next_shelf = 0;
    for (const Island& island : islands) {
        if (corner.x + island.size.width > shelf_width) corner = {0, next_shelf};
        for (std::size_t i = 0; i < island.members.size(); i++)
            spots[island.members[i]] = {corner.x + island.spots[i].x, corner.y + island.spots[i].y};
        corner.x += std::ceil(island.size.width + island_gap);
        next_shelf = std::max(next_shelf, std::ceil(corner.y + island.size.height + island_gap));
    }
    return spots;
}

}  // namespace

std::vector<Spot> lay_out(const std::vector<LayoutBox>& boxes, const std::vector<LayoutArc>& arcs) {
    std::vector<Island> islands = find_islands(boxes, arcs);
    for (Island& island : islands)
        lay_out_island(island, static_cast<double>(island.boxes.size()) / static_cast<double>(boxes.size()));
    return pack(islands, boxes.size());
}

}  // namespace udop::editor
