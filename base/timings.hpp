#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"

namespace udop {

/// What one node did in a run. Times are those of its slowest worker.
struct StageTiming {
    std::string node;
    long firings = 0;         ///< Tokens that it, or the outermost loop around it, worked on.
    long iterations = 0;      ///< Times that it computed its outputs: more than `firings` in a loop.
    double seconds = 0;       ///< From having its inputs to having its outputs, halo exchange included.
    double calc_seconds = 0;  ///< The part of `seconds` inside kernels.
    double flops = 0;
    std::vector<double> samples;  ///< In a trial, the seconds of each iteration, in order.
};

struct Timings {
    std::vector<StageTiming> stages;  ///< One for each node.
    long bytes_between_hosts = 0;
    double seconds =
        0;  ///< From having its transport and GPUs ready to its last node's end, on the slowest host.
};

Json to_json(const Timings& timings);
/// Throws TextError.
Timings timings_from_json(const Json& json);

}  // namespace udop
