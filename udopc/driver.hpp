#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/candidates.hpp"
#include "model/plan.hpp"
#include "toolchain/toolchain.hpp"

// The commands return an exit status, having printed their diagnostics, or throw Error.
namespace udop {

/// What every command that reads a graph is told.
struct InputOptions {
    std::filesystem::path graph;
    std::filesystem::path cluster;  ///< Empty for this machine.
    std::vector<Assignment> assignments;
    std::filesystem::path unsaved;  ///< A JSON object from graphs' paths to their texts, or empty.
};

struct CompileOptions {
    InputOptions input;
    std::filesystem::path output = "out";
    std::filesystem::path costs;     ///< Empty to profile.
    std::filesystem::path database;  ///< Empty for the one in the cache folder.
    bool greedy = false;
    bool plan_only = false;
    bool debug = false;
    bool run = false;
};

/// A graph that has passed every check against its cluster.
struct Input {
    Application app;
    Cluster cluster;
    Candidates candidates;
};

struct Planned {
    Input input;
    Costs costs;
    Plan plan;
    std::string sheet;  ///< What lets a run feed its times back. Empty if it must not.
};

/// `find_toolchain`, for a command that builds: it prints the compilers' warnings, and says so if it is interrupted.
Toolchain start_building();

/// Prints a line about what udopc is doing.
void tell(std::string_view line);

/// Prints the diagnostics, and tells whether to go on.
bool report(const Diagnostics& diagnostics);

/// The folder of the standard components, or an empty path if there is none.
std::filesystem::path standard_components(const Toolchain& toolchain);

/// With `will_build`, a kernel that this machine cannot build, or no host can run, is no candidate. Gives nothing if it
/// reported an error.
std::optional<Input> load_input(const InputOptions& options, Toolchain& toolchain, bool will_build,
                                Diagnostics& diagnostics);

/// The scheduler and the embedder. Throws DiagnosticError.
Plan plan_from(const Costs& costs, const Input& input, const CompileOptions& options);

/// The passes up to the embedder. `options.output` may be empty, if nothing will be written. Gives nothing if it
/// reported an error.
std::optional<Planned> make_plan(const CompileOptions& options, Toolchain& toolchain);

/// `udopc check`.
int check(const InputOptions& options);

/// `udopc graph.json`. With `run` it becomes launch.sh, and does not return.
int compile(const CompileOptions& options);

}  // namespace udop
