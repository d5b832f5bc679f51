#pragma once

#include "profiler/survey.hpp"
#include "profiler/tiling_search.hpp"

namespace udop {

/// The seconds that the searches of one compilation may take together, on each kind of host.
inline constexpr double tiling_budget = 20;

/// A probe for each node of a range, all with the same parts.
using JointProbe = std::vector<Probe>;

/// Nodes whose tilings can be timed on one host.
struct TilingProbe {
    TilingSpace space;
    std::vector<JointProbe> lineups;
    std::string key;
    /// There is a gain to hope for, and trials are short enough to look for it.
    bool is_worth_timing = false;
};

/// The seconds of one iteration, untiled.
double seconds_of(const JointProbe& lineup);

/// The range's grid. Extents that are fixed only at run time are such that streaming it takes a core so many seconds.
Grid likely_grid(const Dataflow& flow, const Fusable& range, double core_seconds);

bool has_fixed_grid(const Dataflow& flow, const Fusable& range);

/// What the time under tiling is expected to be, as a part of the `core_seconds` that an iteration takes all workers
/// together without it. `neighbours` of them share a host's memory.
double modelled_ratio(const Dataflow& flow, const Fusable& range, long depth, double core_seconds,
                      long neighbours);

/// Nothing unless the survey has timed all the nodes whole, on CPU kernels that can be tiled.
std::optional<TilingProbe> tiling_probe(const Application& app, const Fusable& range,
                                        const KindSurvey& survey);

/// The lineup in its nodes' places, with the nodes that feed them.
Cast cast_of(const Dataflow& flow, const Probes& probes, const Fusable& range, const JointProbe& lineup);

}  // namespace udop
