#pragma once

#include <optional>

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// The forecast seconds of a placed schedule's run.
double forecast_of(const Problem& problem, const Schedule& schedule);

struct BruteForceOptions {
    double bound = never;      ///< The seconds to beat.
    double tolerance = 0;      ///< A gain of less than this fraction is not looked for.
    bool shares_cores = true;  ///< Whether nodes may share cores and GPUs.
    long most_forecasts = 1'000'000;
};

struct BruteForceResult {
    std::optional<double> seconds;  ///< Nothing if none beat the bound.
    bool complete = true;           ///< Whether it ended within its count of forecasts.
};

/// The shortest forecast below the bound, over every choice of the given patterns, and every way to put each node's
/// workers, in any order, on distinct cores and GPUs of hosts that can run them. It leaves out only what mirrors
/// another placement (unused cores, GPUs and hosts of a kind are alike), and what follows from first nodes that
/// already take too long. It shares nothing with the schedulers but the forecast, and ignores memory.
BruteForceResult brute_force(const Problem& problem, const Costs& costs, const BruteForceOptions& options);

}  // namespace udop
