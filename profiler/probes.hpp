#pragma once

#include <optional>
#include <string>
#include <vector>

#include "codegen/kernel_use.hpp"
#include "model/application.hpp"
#include "model/plan.hpp"
#include "toolchain/machine.hpp"

namespace udop {

/// The part of a memory that a trial may fill. The rest is for halos, carried arrays and other programs.
inline constexpr double usable_memory = 0.75;

/// One host's part of a pattern that is too large to run there. It is timed alone, on made-up inputs.
struct Excerpt {
    Point extents;     ///< Of the split dimensions.
    long workers = 1;  ///< The whole pattern's.
    double scale = 1;  ///< How much larger the real shares are, where even those are too large.
};

/// A pattern that can be timed on one host.
struct Probe {
    Pattern pattern;
    long seats = 1;        ///< The cores or GPUs that its workers get there.
    bool leading = false;  ///< The first of its kernel's, by which that is compared with the others.
    std::optional<Excerpt> excerpt;

    std::string key;        ///< Stands for all that its time depends on.
    std::string graph_key;  ///< The same, and the whole graph: that decides whether a token reaches it.

    bool tried = false;
    std::optional<double> seconds;  ///< For one iteration. Nothing if it was not tried or got no token.
    std::optional<double> startup;  ///< As in StoredTime.

    /// The workers and the seconds of what it stands for.
    [[nodiscard]] long width() const { return excerpt ? excerpt->workers : seats; }
    [[nodiscard]] double scale() const { return excerpt ? excerpt->scale : 1; }
};

/// For each node: the leading ones first, and CPU kernels before GPU kernels.
using Probes = std::vector<std::vector<Probe>>;
using Patterns = std::vector<std::vector<Pattern>>;

/// The probes from which the patterns' times follow. There are none for a built-in node, for one that must not
/// run while compiling, or for what that feeds. A node that no token can reach on this host has only excerpts.
Probes list_probes(const Application& app, const Patterns& patterns, const Machine& machine,
                   bool sees_files = true);

/// The node's next probe that is worth its time, given those that were tried, or null.
Probe* next_probe(std::vector<Probe>& probes);

/// Each kernel of each node that has a probe, once.
std::vector<KernelUse> kernel_uses(const Probes& probes);

}  // namespace udop
