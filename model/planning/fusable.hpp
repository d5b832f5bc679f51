#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/plan.hpp"
#include "model/planning/excerpts.hpp"

// Which nodes a plan may run tile by tile. base/fusion.hpp has the runtime's rules, and these add the nodes' keys,
// kernels and patterns.
namespace udop {

inline constexpr long most_tiling_depth = 64;

/// A clause for a message: "node 'a' has no SPLIT".
using Obstacle = std::optional<std::string>;

inline bool is_pin(const TilingRequest& request) { return request.depth || request.tile; }

/// Neighbours that may become one Fusion.
struct Fusable {
    int first_node = 0;
    int end_node = 0;
    long most_depth = 1;  ///< More than 1 only for a loop's whole body.
    TilingRequest pin;    ///< What their keys ask for together.

    [[nodiscard]] int size() const { return end_node - first_node; }
    [[nodiscard]] bool is_range_of(const Fusion& fusion) const {
        return fusion.first_node == first_node && fusion.end_node == end_node;
    }
};

/// Such as "runs on a GPU".
Obstacle tiling_obstacle(const Kernel& kernel);
/// What keeps an application's nodes from being tiled, whatever their patterns. It refers to the application.
class TilingRules {
public:
    explicit TilingRules(const Application& app) : app_(app), excerpts_(app.flow) {}

    /// What keeps the nodes [first_node, end_node) from making one iteration together.
    Obstacle obstacle(int first_node, int end_node);
    /// What keeps the body of the loop around the node from making several iterations in one pass.
    Obstacle depth_obstacle(int node);

private:
    Obstacle body_obstacle(int loop);

    const Application& app_;
    Excerpts excerpts_;
    std::map<int, Obstacle> of_bodies_;  ///< By loop.
};

/// What keeps nodes with these candidates from having the same parts.
Obstacle width_obstacle(const Application& app, const Costs& costs, int first_node, int end_node);

/// The error for a node whose pinned tiling meets an obstacle.
Diagnostic unmet_pin(const Application& app, int node, const std::string& obstacle);

/// Whether the candidate can be tiled, and its time stands for these parts too.
bool can_be_tiled_as(const Application& app, int node, const Cost& cost, const Point& parts);
/// For each width that all the nodes have, parts that suit them all. The narrowest come first.
std::vector<Point> shared_parts(const Application& app, const Costs& costs, int first_node, int end_node);

/// In order and disjoint: the bodies of loops that can be tiled through time, the longest ranges round pinned nodes,
/// and the longest ranges of two or more among the rest. Throws DiagnosticError for a pin that cannot be met.
std::vector<Fusable> find_fusables(const Application& app, const Costs& costs);

}  // namespace udop
