#pragma once

#include "pipeline/workshop.hpp"

namespace udop::pipeline {

/// What one argument of a `__kernel` function gets.
struct Actual {
    Formal formal;
    int input = none;  ///< With an output too, the kernel works in place.
    int output = none;
    std::string value;
    std::size_t local_bytes = 0;
    /// It is an input that the kernel may change while others still need it, so the kernel gets a copy.
    bool is_copied = false;
    bool is_named = false;  ///< By a connection.
};

struct Ports {
    std::vector<std::size_t> inputs;  ///< The bytes of each.
    std::vector<std::size_t> outputs;
    std::vector<Actual> actuals;  ///< Of an OpenCL kernel.
};

/// Which ports the edges join.
struct Wiring {
    std::vector<Ports> of_part;
    std::vector<Link> links;  ///< One for each edge. Their nodes are parts.
};

/// Throws Error where connections or parameters do not fit a kernel's arguments, or each other.
Wiring wire(const Graph& graph, const Workshop& workshop);

}  // namespace udop::pipeline
