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
    std::vector<std::vector<int>> links_of_output;  ///< The same, by port.
    std::vector<double> known_output_bytes;
    /// For each output, how often a reduction is combined for each of the node's tokens: when it is read.
    std::vector<double> readings;
    double decisions = 0;   ///< How often for each token its hosts wait to hear whether a loop goes on.
    bool may_step = false;  ///< It has a STEPS kernel, and its loop lets a call make several iterations.
    bool suits_straight_calls = false;
};

struct LinkFacts {
    Point shape;  ///< Guessed where it is fixed only at run time, and so is `bytes`.
    double bytes = 0;
    double known_bytes = 0;
    double rate = 1;  ///< The tokens that cross it for each token of the application, iterations counted.
    bool suits_a_ring = false;
};

/// An application on a cluster, with what planning asks of them again and again. It refers to both.
struct Problem {
    Problem(const Application& application, const Cluster& cluster);

    [[nodiscard]] int node_count() const { return static_cast<int>(nodes.size()); }
    /// The periods that a run takes beyond the latency of its first token.
    [[nodiscard]] double further_tokens() const { return tokens * (1 - 1 / most_firings); }

    const Application& app;
    Dataflow flow;  ///< The application's, but with the files split that may be.
    Hardware hardware;
    double tokens = 1;        ///< Of the application, in a run. A stream of unknown length counts as long.
    double most_firings = 1;  ///< Of any node.
    bool has_delays = false;
    std::vector<NodeFacts> nodes;
    std::vector<LinkFacts> links;
};

/// The nodes, from the sources on.
std::vector<int> breadth_first(const Problem& problem);

}  // namespace udop
