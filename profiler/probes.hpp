#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/plan.hpp"
#include "toolchain/machine.hpp"

namespace udop {

/// A pattern that can be timed on this machine.
struct Probe {
    Pattern pattern;
    long seats = 1;       ///< The cores or GPUs that its workers get here.
    bool widest = false;  ///< Among its kernel's.

    std::string key;        ///< Stands for all that its time depends on.
    std::string graph_key;  ///< The same, and the whole graph: that decides whether a token reaches it.

    bool tried = false;
    std::optional<double> seconds;  ///< For one iteration. Nothing if it was not tried or got no token.
};

/// For each node: each kernel's widest first, and CPU kernels before GPU kernels.
using Probes = std::vector<std::vector<Probe>>;

/// The probes from which the patterns' times follow. There are none for a built-in node, for one that must not
/// run while compiling or does not fit this machine, or for what those two feed.
Probes list_probes(const Application& app, const std::vector<std::vector<Pattern>>& patterns,
                   const Machine& machine);

/// The node's next probe that is worth its time, given those that were tried, or null.
Probe* next_probe(std::vector<Probe>& probes);

}  // namespace udop
