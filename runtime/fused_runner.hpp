#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/node_runner.hpp"
#include "runtime/tiler.hpp"

namespace udop {

/// Fires the nodes of a Fusion together, as every host of their gang does. No token passes between them.
class FusedRunner {
public:
    FusedRunner(const Site& site, NodeRunners& nodes, const Fusion& fusion);

    /// Makes one pass of so many iterations on what the feeds hold now, and leaves the last one's outputs in the
    /// nodes. As a node does, it sends them off on the ferries while it still computes.
    Task<Token::Kind> fire(Moment moment, std::span<Ferry* const> ferries = {});

private:
    void open_nodes(const Moment& moment);
    const PassGeometry& geometry_for(long iterations);
    void describe_levels(const PassGeometry& geometry, const Moment& moment);
    [[nodiscard]] TeamPass pass_of_team(int position, const PassGeometry& geometry);
    [[nodiscard]] std::vector<Spare> spares_of_team(int position);
    void compute(const PassGeometry& geometry, Shipment& shipment);
    void run_part(std::span<const TeamPass> passes, std::span<const std::unique_ptr<Tiler>> tilers,
                  Tiler::Part part);
    [[nodiscard]] std::vector<double> calc_seconds() const;

    const Site& site_;
    const Fusion& fusion_;
    std::vector<NodeRunner*> nodes_;
    std::vector<const Link*> inner_links_;
    std::vector<const Link*> carries_;
    std::vector<std::vector<long>> extents_;   // By node, for the geometries below.
    std::map<long, PassGeometry> geometries_;  // By the number of iterations.
    std::vector<Firing> firings_;              // By level.
};

}  // namespace udop
