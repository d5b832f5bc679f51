#pragma once

#include <vector>

#include "model/application.hpp"
#include "model/planning/hardware.hpp"

namespace udop {

struct NodeFacts {
    double rate = 1;  ///< Its tokens for each token of the application.
    /// The nodes [first_in_gang, end_of_gang) fire one after another: an outermost loop, or the node alone.
    int first_in_gang = 0;
    int end_of_gang = 0;
    std::vector<int> links_in;
    std::vector<int> links_out;
    std::vector<double> known_output_bytes;
};

struct LinkFacts {
    Point shape;  ///< Guessed where it is fixed only at run time, and so is `bytes`.
    double bytes = 0;
    double known_bytes = 0;
    double rate = 1;  ///< The tokens that cross it for each token of the application, iterations counted.
};

/// An application on a cluster, with what planning asks of them again and again. It refers to both.
struct Problem {
    Problem(const Application& application, const Cluster& cluster);

    [[nodiscard]] int node_count() const { return static_cast<int>(nodes.size()); }

    const Application& app;
    const Dataflow& flow;
    Hardware hardware;
    double tokens = 1;        ///< Of the application, in a run. A stream of unknown length counts as long.
    double most_firings = 1;  ///< Of any node.
    std::vector<NodeFacts> nodes;
    std::vector<LinkFacts> links;
};

}  // namespace udop
