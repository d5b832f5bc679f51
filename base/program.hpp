#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/dataflow.hpp"
#include "base/json.hpp"

namespace udop {

/// What drives a GPU, or any other device with a memory of its own. Each numbers a host's devices from 0.
enum class Api { cuda, opencl };

/// One core of a host, with one of its GPUs for a GPU kernel. Workers may share either.
struct Worker {
    int host = 0;
    int core = 0;
    int gpu = none;

    auto operator<=>(const Worker&) const = default;
};

/// How a node runs.
struct Stage {
    /// Empty for a built-in node.
    std::string kernel;
    /// Shares along each split dimension. Empty without SPLIT.
    Point parts;
    /// With SPLIT, one for each share, in row-major order. Otherwise copies that take the tokens in turn:
    /// several only for a PURE node that is no STREAM and has no `every`. All nodes of a loop have equally many.
    std::vector<Worker> workers;

    std::vector<Expression>
        requirements;  ///< The kernel's REQUIRE lines, which run-time shapes must meet too.

    bool returns_status = false;  ///< The kernel's function returns int.
    bool writes_label = false;    ///< It, or its SHAPE function, takes `char *label`.
    bool has_shape = false;
    std::vector<int> shape_inputs;  ///< The inputs that its SHAPE function reads.

    /// Makes the stage a hybrid: `kernel` then runs on the workers with a GPU, and this one on the others.
    std::string cpu_kernel;
    /// Where each share along the first split dimension starts, and then its extent. Empty for even shares.
    std::vector<long> cuts;

    /// The most iterations of its loop that one call of the kernel makes; see `usable_steps`.
    long steps = 1;
    bool takes_iteration = false;  ///< The kernel has the argument `iteration`.
    Api api = Api::cuda;           ///< Of its workers' GPUs.
};

/// How nodes pass over their grid together, a piece that fits the cache at a time.
struct Tiling {
    long depth = 1;  ///< The iterations of their loop in one pass.
    Point tile;      ///< Its extent along each split dimension; 0 for all of it.

    bool operator==(const Tiling&) const = default;
};

/// The SPLIT nodes [first_node, end_node) run tile by tile. They have the same parts and workers, on CPUs, and obey
/// the rules in base/fusion.hpp.
struct Fusion {
    int first_node = 0;
    int end_node = 0;
    Tiling tiling;

    bool operator==(const Fusion&) const = default;
};

/// Where a share starts on one of the stage's split dimensions.
inline long share_begin(const Stage& stage, int split_axis, long extent, long part) {
    if (split_axis == 0 && !stage.cuts.empty()) return stage.cuts[part];
    return share_begin(extent, stage.parts[split_axis], part);
}

/// Makes a run a short rehearsal that times each firing. Nodes with EFFECTS or without outputs do not run,
/// nor do those whose stage names no kernel: they leave gaps.
struct Trial {
    long tokens = 3;      ///< The most that a source emits, or a kernel takes.
    long iterations = 4;  ///< The most that a loop makes.
    long repeats = 3;     ///< How often a PURE node outside any loop fires on each token.
};

/// Everything that the runtime needs besides the kernels' code. Every host gets the same one.
struct Program {
    Dataflow flow;
    std::vector<Stage> stages;  ///< One for each node.
    /// The machine of each host. A name repeats where processes stand in for hosts.
    std::vector<std::string> hosts;
    std::optional<Trial> trial;
    std::vector<Fusion> fusions;  ///< In order, and disjoint.
};

Json to_json(const Program& program);
/// Throws TextError.
Program program_from_json(const Json& json);

}  // namespace udop
