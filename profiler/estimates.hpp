#pragma once

#include "profiler/probes.hpp"

namespace udop {

/// The seconds of one iteration on one core or GPU, from the node's bytes and FLOPS alone.
double modelled_seconds(const Dataflow& flow, const Node& node, Target target);

/// What the first iterations of one of so many workers take on top, to have the pages of their outputs mapped.
double modelled_startup(const Node& node, const Pattern& pattern);

/// The pattern's seconds for each token, from those of one iteration on one copy and its startup.
double seconds_per_token(const Application& app, int node, const Pattern& pattern, double seconds,
                         double startup);

/// The cost of each of a node's patterns on hosts with so many cores: its probe's time, or one that follows from
/// its kernel's other probes, or else the model's. Traffic between hosts is left to the scheduler.
std::vector<Cost> costs_from(const Application& app, int node, const std::vector<Pattern>& patterns,
                             const std::vector<Probe>& probes, long cores);

}  // namespace udop
