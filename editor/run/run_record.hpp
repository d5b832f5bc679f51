#pragma once

#include <filesystem>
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

    /// Each parameter and count as it was written, by the name that `--set` has for it.
    std::map<std::string, std::string> settings;
    std::string cluster;  ///< The file's name; empty for this machine.
    long hosts = 1;
};

/// Reads an output folder's plan.json. Throws Error.
RunRecord read_plan(const std::filesystem::path& output_folder);
/// Adds its report.json. Throws Error.
void add_report(RunRecord& record, const std::filesystem::path& output_folder);

/// For each run, what sets it apart from the others: "n = 256", "jacobi: 2 workers".
std::vector<std::vector<std::string>> differences(const std::vector<const RunRecord*>& runs);

}  // namespace udop::editor
