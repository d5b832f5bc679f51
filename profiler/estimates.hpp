#pragma once

#include "profiler/probes.hpp"

namespace udop {

/// The seconds of one iteration on one core or GPU, from the node's bytes and FLOPS alone.
double modelled_seconds(const Dataflow& flow, const Node& node, Target target);

/// The cost of each of a node's patterns: its probe's time, or one scaled from the nearest probe of its
/// kernel, or else the model's. Traffic between hosts depends on the placement, and is left to the scheduler.
std::vector<Cost> costs_from(const Application& app, int node, const std::vector<Pattern>& patterns,
                             const std::vector<Probe>& probes);

}  // namespace udop
