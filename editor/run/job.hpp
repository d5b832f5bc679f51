#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "editor/run/run_record.hpp"
#include "model/application.hpp"

namespace udop::editor {

class Workspace;

struct Job {
    std::filesystem::path graph;
    std::filesystem::path cluster;  ///< Empty for this machine.
    UnsavedFiles unsaved;
    /// Outputs, as "step.coarse.next". One that the graph lacks is a warning.
    std::vector<std::string> probes;
    bool run = false;
    bool trace = false;
    bool under_slurm = false;
};

struct ProbeFile {
    std::filesystem::path path;  ///< Lasts until the next run. Empty if the probe got nothing.
    bool is_series = false;      ///< It holds a scalar's values in turn, and not one token.
};

struct Outcome {
    bool succeeded = false;
    bool stopped = false;
    bool left_running = false;  ///< It is Slurm's job still, and no longer the editor's.
    /// There once it has compiled, also if the run then fails. Only a complete run has `seconds`.
    std::optional<RunRecord> record;
    /// A job that fails, other than by being stopped, has at least one error.
    std::vector<Diagnostic> problems;
    bool was_run = false;  ///< It got past compiling, and was launched.
    /// The probes that the run had.
    std::map<std::string, ProbeFile> probes;
    std::filesystem::path trace;  ///< Empty if the run wrote none.
};

/// Writes what udopc must read, and gives its arguments. Each of these throws std::runtime_error.
std::vector<std::string> prepare_compilation(const Job& job, const Workspace& workspace);
/// Fills in the plan and the probes, and gives the warnings.
std::vector<std::string> read_compilation(const Job& job, const Workspace& workspace, Outcome& outcome);
/// Clears away what an earlier run left, and gives the arguments of launch.sh.
std::vector<std::string> prepare_launch(const Job& job, const Workspace& workspace, const Outcome& outcome);

}  // namespace udop::editor
