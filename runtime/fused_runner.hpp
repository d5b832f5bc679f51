#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "runtime/node_runner.hpp"
#include "runtime/tiler.hpp"

namespace udop {

/// Fires the nodes of a Fusion together, as every host of their gang does. No token passes between them.
class FusedRunner {
public:
    /// Tells whether the loop ends after an iteration, from the nodes' scalars.
    using Until = std::function<Task<bool>(long iteration)>;

    FusedRunner(const Site& site, NodeRunners& nodes, const Fusion& fusion, Until until = {});

    /// Makes one pass of so many iterations on what the feeds hold now, and leaves the last one's outputs in the
    /// nodes. As a node does, it sends them off on the ferries while it still computes.
    Task<Token::Kind> fire(Moment moment, std::span<Ferry* const> ferries = {});
    /// Fewer than it was asked for if the loop ended within the pass. The ferries then carry nothing of use.
    [[nodiscard]] long steps_made() const { return nodes_.front()->firing().steps; }

private:
    /// By team and worker.
    using Reductions = std::vector<std::vector<Partials>>;

    Task<Reductions> make_pass(const Moment& moment, std::span<Ferry* const> ferries);
    Task<> review(Moment moment, const Reductions& reductions, bool shows);
    void recall(const Reductions& reductions, long step);
    void open_nodes(const Moment& moment);
    const PassGeometry& geometry_for(long iterations);
    void describe_levels(const PassGeometry& geometry, const Moment& moment);
    [[nodiscard]] TeamPass pass_of_team(int position, const PassGeometry& geometry);
    [[nodiscard]] std::vector<Spare> spares_of_team(int position);
    Reductions compute(const PassGeometry& geometry, Shipment& shipment);
    void run_part(std::span<const TeamPass> passes, std::span<const std::unique_ptr<Tiler>> tilers,
                  Tiler::Part part);
    [[nodiscard]] std::vector<double> calc_seconds() const;

    const Site& site_;
    const Fusion& fusion_;
    Until until_;
    bool reduces_each_iteration_;
    double seconds_ = 0;  // Of this firing's passes.
    std::vector<NodeRunner*> nodes_;
    std::vector<const Link*> inner_links_;
    std::vector<const Link*> carries_;         // Those whose old tokens a pass may overwrite.
    std::vector<std::vector<long>> extents_;   // By node, for the geometries below.
    std::map<long, PassGeometry> geometries_;  // By the number of iterations.
    std::vector<Firing> firings_;              // By level.
};

}  // namespace udop
