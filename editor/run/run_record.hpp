#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace udop::editor {

struct Seat {
    int host = 0;
    int core = 0;
    std::optional<int> gpu;
};

/// One node's part of plan.json and, after a run, of report.json.
struct StageRecord {
    std::string kernel;
    std::string target;
    std::vector<Seat> workers;
    double planned_seconds = 0;

    bool ran = false;
    long firings = 0;
    double seconds = 0;
    double kernel_seconds = 0;
    std::optional<double> gflops;
};

/// A compilation, and its run if it had one.
struct RunRecord {
    /// By the node's full name: "step.coarse".
    std::map<std::string, StageRecord> stages;
    std::optional<double> seconds;  ///< Of the whole run.
    std::string bottleneck;         ///< The node that took longest in the run.
};

}  // namespace udop::editor
