#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/dataflow.hpp"
#include "model/diagnostic.hpp"
#include "model/library/library.hpp"

namespace udop {

/// A node's `parallel` key. With neither member, the plan chooses.
struct ParallelRequest {
    std::optional<long> workers;  ///< Set with `parts` too, as their product.
    std::optional<Point> parts;
    Place place;
};

/// A node's `tiling` key. By default the plan chooses.
struct TilingRequest {
    bool is_off = false;
    std::optional<long> depth;
    std::optional<Point> tile;
    Place place;
};

/// What the compiler knows about a node, beyond what the runtime needs.
struct NodeOrigin {
    Place place;
    std::shared_ptr<const Component> component;
    std::map<std::string, ElementType> types;  ///< The value of each TYPE.
    /// The component's kernels that fit its types and can fix its shapes; only the pinned one, if there is one.
    std::vector<const Kernel*> kernels;
    std::vector<const Kernel*> passed_over;  ///< Those that only the pin rules out.
    bool kernel_pinned = false;
    ParallelRequest parallel;
    TilingRequest tiling;
    /// Whether several workers may take its tokens in turn; see `Stage::workers`.
    bool may_copy = false;
    /// How often it fires for each token of the application: the product of the counts of the loops around it
    /// (a guess for `until` without `count`), and its rate relative to the source that feeds it.
    double iterations = 1;
    double rate = 1;
    /// How many tokens it, or the outermost loop around it, gets in a run, where that is known.
    std::optional<long> tokens;
};

/// A graph that has passed every check.
struct Application {
    std::filesystem::path graph_file;
    Dataflow flow;
    std::vector<NodeOrigin> origins;  ///< One for each node.
};

/// Graph files as an editor has them, by `file_identity`. They hide those on disk, and need not exist there.
using UnsavedFiles = std::map<std::filesystem::path, std::string>;

/// One spelling for each file, whether or not it exists.
std::filesystem::path file_identity(const std::filesystem::path& path);

struct LoadOptions {
    std::filesystem::path standard_folder;  ///< The standard components.
    std::vector<Assignment> assignments;    ///< `--set`, with paths relative to the working folder.
    UnsavedFiles unsaved;
};

/// Reads a graph with its includes and subgraphs, and infers types, shapes, rates and buffer sizes.
/// Gives nothing if it reported an error.
std::optional<Application> load_application(const std::filesystem::path& graph_file,
                                            const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace udop
