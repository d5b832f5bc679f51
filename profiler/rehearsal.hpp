#pragma once

#include "profiler/probes.hpp"
#include "profiler/venue.hpp"

namespace udop {

/// The probe that each node runs in a trial. Null for a built-in node, and for one that sits it out.
using Cast = std::vector<const Probe*>;

/// Adds the nodes that feed those of the cast or share a loop with them, each on its fastest known probe.
Cast with_feeders(const Dataflow& flow, const Probes& probes, Cast cast);

/// Runs `flow`, which has the application's nodes, on its first tokens. Throws DiagnosticError, naming the kernel,
/// if one crashes, fails or hangs.
Timings rehearse(const Application& app, const Dataflow& flow, const Cast& cast, const Trial& trial,
                 Venue& venue, const std::vector<Fusion>& fusions = {});

/// Runs the cast's excerpts, and gives each node's samples. A kernel may well fail on made-up inputs: it then
/// has none.
std::vector<std::vector<double>> rehearse_excerpts(const Application& app, Cast cast, Venue& venue);

}  // namespace udop
