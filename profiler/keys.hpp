#pragma once

#include <map>

#include "model/candidates.hpp"
#include "profiler/kinds.hpp"
#include "profiler/probes.hpp"
#include "profiler/stored_time.hpp"
#include "toolchain/build.hpp"
#include "toolchain/hash.hpp"

namespace udop {

/// Names an application's rows in the database. Only a kind's identity may bring this machine into a key: the
/// rest is the contents of files, and not their places.
class Keys {
public:
    /// Compiles the candidates that are not in the build cache, to learn what they include. Throws Error.
    Keys(const Application& app, const Candidates& candidates, const Toolchain& toolchain);

    /// Sets each probe's keys.
    void assign(const HostKind& kind, Probes& probes) const;
    [[nodiscard]] std::string run_key(const HostKind& kind, int node, const Pattern& pattern) const;

    /// Rows without their figures.
    [[nodiscard]] StoredTime trial_row(const HostKind& kind, int node, const Probe& probe) const;
    [[nodiscard]] StoredTime run_row(const HostKind& kind, int node, const Pattern& pattern) const;

    /// Stands for all that decides which tokens each node gets.
    [[nodiscard]] const std::string& graph() const { return graph_; }
    /// The hash of each of the kernel's files, by its path.
    [[nodiscard]] const std::map<std::string, std::string>& files(int node, const Kernel* kernel) const {
        return subjects_[node].at(kernel).files;
    }

private:
    /// A kernel at a node. A built-in node has a null one.
    struct Subject {
        std::string key;
        std::map<std::string, std::string> files;
    };

    const Application& app_;
    std::vector<std::map<const Kernel*, Subject>> subjects_;
    std::string graph_;
};

/// Adds the node's types and extents, and the names of its ports and dimensions.
void add_shapes(Hasher& hasher, const Node& node);

/// Adds a `tiling` key, unless it leaves all to the plan.
void add_tiling(Hasher& hasher, const TilingRequest& request);

/// Adds the graph's edges.
void add_links(Hasher& hasher, const Dataflow& flow);

}  // namespace udop
