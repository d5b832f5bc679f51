#include "model/planning/fusable.hpp"

#include <fmt/format.h>

#include <map>

#include "base/fusion.hpp"
#include "model/planning/hybrids.hpp"
#include "model/planning/splits.hpp"

namespace udop {
namespace {

/// Each further stencil widens the margins that all before it compute twice.
constexpr int most_neighbours = 16;
/// A plan lists all the nodes of a fusion for each of them.
constexpr int most_in_a_body = 256;

Obstacle key_obstacle(const Node& node, const NodeOrigin& origin) {
    const auto because = [&](std::string_view reason) {
        return fmt::format("node '{}' {}", node.name, reason);
    };
    if (origin.tiling.is_off) return because(R"(has "tiling": "none")");
    if (pins_hybrid(origin)) return because("is a hybrid");
    if (origin.tiling.tile && origin.tiling.tile->rank() != std::ssize(node.split))
        return because(fmt::format("has {} split dimension{}, but its tile has {}", node.split.size(),
                                   node.split.size() == 1 ? "" : "s", origin.tiling.tile->rank()));
    Obstacle obstacle;
    for (const Kernel* kernel : origin.kernels) {
        const Obstacle reason = tiling_obstacle(*kernel);
        if (!reason) return std::nullopt;
        obstacle = fmt::format("kernel '{}' of node '{}' {}", kernel->name, node.name, *reason);
    }
    return obstacle;
}

template <class T>
bool clash(const std::optional<T>& a, const std::optional<T>& b) {
    return a && b && *a != *b;
}

auto keys_of(const NodeOrigin& origin) {
    return std::tie(origin.tiling.depth, origin.tiling.tile, origin.parallel.workers, origin.parallel.parts);
}

Obstacle keys_obstacle(const Application& app, int first_node, int end_node) {
    std::vector<int> distinct;  // The first node with each set of keys. As these agree, they are few.
    for (int node = first_node; node < end_node; node++) {
        const NodeOrigin& origin = app.origins[node];
        if (Obstacle obstacle = key_obstacle(app.flow.nodes[node], origin)) return obstacle;
        if (std::ranges::any_of(
                distinct, [&](int earlier) { return keys_of(app.origins[earlier]) == keys_of(origin); }))
            continue;
        for (const int earlier : distinct) {
            const NodeOrigin& other = app.origins[earlier];
            const bool tilings_differ = clash(origin.tiling.depth, other.tiling.depth) ||
                                        clash(origin.tiling.tile, other.tiling.tile);
            if (tilings_differ || clash(origin.parallel.workers, other.parallel.workers) ||
                clash(origin.parallel.parts, other.parallel.parts))
                return fmt::format("nodes '{}' and '{}' differ in their '{}'", app.flow.nodes[earlier].name,
                                   app.flow.nodes[node].name, tilings_differ ? "tiling" : "parallel");
        }
        distinct.push_back(node);
    }
    return std::nullopt;
}

/// A pass may make iterations that `until` then takes back. Those must not be able to fail.
Obstacle overshoot_obstacle(const Application& app, const Loop& loop) {
    for (int node = loop.first_node; node < loop.end_node; node++) {
        for (const Kernel* kernel : app.origins[node].kernels) {
            const bool counts =
                std::ranges::count(kernel->fire.arguments, Argument::Role::iteration, &Argument::role) > 0;
            if (!tiling_obstacle(*kernel) && (counts || kernel->fire.returns_status))
                return fmt::format("kernel '{}' {}, and so may not run past its loop's 'until'", kernel->name,
                                   counts ? "takes 'iteration'" : "returns a status");
        }
    }
    return std::nullopt;
}

/// A pass ends where the loop emits.
long longest_pass(const Dataflow& flow, const Loop& loop) {
    long iterations = most_tiling_depth;
    for (const int setting : {loop.count, loop.every})
        if (setting != none)
            iterations = std::min<long>(iterations, as_integer(flow.settings[setting].value));
    return iterations;
}

class Finder {
public:
    Finder(const Application& app, const Costs& costs) : app_(app), costs_(costs) {
        for (int node = 0; node < std::ssize(costs); node++)
            is_free_.push_back(!app.flow.nodes[node].split.empty() && !obstacle_of(node, node + 1));
    }

    std::vector<Fusable> run() {
        for (int loop = 0; loop < std::ssize(app_.flow.loops); loop++) take_body(loop);
        for (int node = 0; node < std::ssize(costs_); node++)
            if (is_pin(app_.origins[node].tiling) && !is_taken(node)) take_pinned(node);
        for (int node = 0; node < std::ssize(costs_); node++)
            if (const int end = furthest_end(node, node + 2); end != none) take(gathered(node, end));
        std::vector<Fusable> in_order;
        for (const auto& [end, fusable] : found_) in_order.push_back(fusable);
        return in_order;
    }

private:
    Obstacle obstacle_of(int first, int end) {
        if (Obstacle obstacle = rules_.obstacle(first, end)) return obstacle;
        return width_obstacle(app_, costs_, first, end);
    }

    [[nodiscard]] bool is_taken(int node) const {
        const auto next = found_.upper_bound(node);
        return next != found_.end() && next->second.first_node <= node;
    }

    [[nodiscard]] Fusable gathered(int first, int end) const {
        Fusable fusable{first, end};
        for (int node = first; node < end; node++) {
            const TilingRequest& request = app_.origins[node].tiling;
            if (request.depth) fusable.pin.depth = request.depth;
            if (request.tile) fusable.pin.tile = request.tile;
        }
        return fusable;
    }

    /// Of the longest range from `first` that ends at `least_end` or later, or `none`. A range may work where a
    /// shorter one does not, so each is tried.
    int furthest_end(int first, int least_end) {
        int end = first;
        while (end < std::ssize(is_free_) && end - first < most_neighbours && is_free_[end] &&
               app_.flow.nodes[end].loop == app_.flow.nodes[first].loop)
            end++;
        while (end >= least_end && (obstacle_of(first, end) || gathered(first, end).pin.depth > 1)) end--;
        return end >= least_end ? end : none;
    }

    void take(const Fusable& fusable) {
        std::fill(is_free_.begin() + fusable.first_node, is_free_.begin() + fusable.end_node, false);
        found_.emplace(fusable.end_node, fusable);
    }

    void take_body(int index) {
        const Loop& loop = app_.flow.loops[index];
        const int first = loop.first_node;
        if (first == loop.end_node || !is_free_[first] || app_.flow.nodes[first].loop != index) return;
        if (rules_.depth_obstacle(first) || width_obstacle(app_, costs_, first, loop.end_node)) return;
        Fusable body = gathered(first, loop.end_node);
        body.most_depth = body.pin.depth.value_or(longest_pass(app_.flow, loop));
        if (body.most_depth > 1) take(body);
    }

    void take_pinned(int node) {
        if (app_.origins[node].tiling.depth > 1) {
            Obstacle obstacle = rules_.depth_obstacle(node);
            if (!obstacle) {
                const Loop& loop = app_.flow.loops[app_.flow.nodes[node].loop];
                obstacle = width_obstacle(app_, costs_, loop.first_node, loop.end_node);
            }
            throw DiagnosticError(unmet_pin(app_, node, obstacle.value()));
        }
        if (const Obstacle obstacle = obstacle_of(node, node + 1))
            throw DiagnosticError(unmet_pin(app_, node, *obstacle));
        Fusable longest = gathered(node, node + 1);
        for (int first = std::max(node + 1 - most_neighbours, 0); first <= node; first++)
            if (const int end = furthest_end(first, std::max(node, first + longest.size()) + 1); end != none)
                longest = gathered(first, end);
        take(longest);
    }

    const Application& app_;
    const Costs& costs_;
    TilingRules rules_{app_};
    std::vector<bool> is_free_;     ///< The node can be tiled, and is in no range yet.
    std::map<int, Fusable> found_;  ///< By their ends.
};

}  // namespace

Obstacle tiling_obstacle(const Kernel& kernel) {
    if (kernel.target != Target::cpu) return "runs on a GPU";
    if (kernel.shape) return "has a SHAPE function";
    for (const Argument& argument : kernel.fire.arguments)
        if (argument.role == Argument::Role::label && argument.is_writable) return "sets the label";
    return std::nullopt;
}

Obstacle TilingRules::obstacle(int first_node, int end_node) {
    if (Obstacle found = fusion_obstacle(excerpts_.around(first_node, end_node), first_node, end_node))
        return found;
    return keys_obstacle(app_, first_node, end_node);
}

Obstacle TilingRules::depth_obstacle(int node) {
    const int loop = app_.flow.nodes[node].loop;
    if (loop == none) return fmt::format("node '{}' is in no loop", app_.flow.nodes[node].name);
    if (!of_bodies_.contains(loop)) of_bodies_[loop] = body_obstacle(loop);
    return of_bodies_[loop];
}

Obstacle TilingRules::body_obstacle(int loop) {
    const Loop& body = app_.flow.loops[loop];
    if (body.end_node - body.first_node > most_in_a_body)
        return fmt::format("the loop of '{}' has more than {} nodes", body.name, most_in_a_body);
    if (Obstacle found = time_tiling_obstacle(excerpts_.around(body.first_node, body.end_node), loop))
        return found;
    if (Obstacle found = body.until ? overshoot_obstacle(app_, body) : std::nullopt) return found;
    return keys_obstacle(app_, body.first_node, body.end_node);
}

Obstacle width_obstacle(const Application& app, const Costs& costs, int first_node, int end_node) {
    if (!shared_parts(app, costs, first_node, end_node).empty()) return std::nullopt;
    for (int node = first_node; node < end_node; node++)
        if (shared_parts(app, costs, node, node + 1).empty())
            return fmt::format("no candidate of node '{}' is a CPU kernel that can be tiled",
                               app.flow.nodes[node].name);
    return fmt::format("the candidates of nodes '{}' to '{}' have no parts in common",
                       app.flow.nodes[first_node].name, app.flow.nodes[end_node - 1].name);
}

Diagnostic unmet_pin(const Application& app, int node, const std::string& obstacle) {
    const TilingRequest& request = app.origins[node].tiling;
    const std::string& name = app.flow.nodes[node].name;
    const bool is_deep = request.depth > 1;
    return {
        .place = request.place,
        .message = fmt::format("{} cannot be tiled{}, since {}", name,
                               is_deep ? fmt::format(" {} iterations deep", *request.depth) : "", obstacle),
        .hint = is_deep ? "a depth above 1 takes a loop whose whole body can be tiled"
                        : "remove 'tiling' to let the plan choose",
        .node = name};
}

bool can_be_tiled_as(const Application& app, int node, const Cost& cost, const Point& parts) {
    const Pattern& pattern = cost.pattern;
    if (pattern.kernel == nullptr || pattern.workers != Box::of_shape(parts).volume() ||
        tiling_obstacle(*pattern.kernel))
        return false;
    return pattern.parts == parts ||
           (!cost.exact_parts && !app.origins[node].parallel.parts &&
            check_requirements(app.flow, app.flow.nodes[node], *pattern.kernel, parts) == Verdict::holds);
}

std::vector<Point> shared_parts(const Application& app, const Costs& costs, int first_node, int end_node) {
    const auto suits_all = [&](const Point& parts) {
        for (int node = first_node; node < end_node; node++)
            if (std::ranges::none_of(
                    costs[node], [&](const Cost& cost) { return can_be_tiled_as(app, node, cost, parts); }))
                return false;
        return true;
    };
    std::map<long, Point> of_width;
    for (int node = first_node; node < end_node; node++)
        for (const Cost& cost : costs[node])
            if (!of_width.contains(cost.pattern.workers) && suits_all(cost.pattern.parts))
                of_width[cost.pattern.workers] = cost.pattern.parts;
    std::vector<Point> shared;
    for (const auto& [workers, parts] : of_width) shared.push_back(parts);
    return shared;
}

std::vector<Fusable> find_fusables(const Application& app, const Costs& costs) {
    return Finder(app, costs).run();
}

}  // namespace udop
