#pragma once

#include <utility>
#include <vector>

#include "model/planning/layout.hpp"

namespace udop {

/// What it costs to move data between the workers of a schedule.
struct Traffic {
    /// For each node and token, the seconds that a worker spends on copies, messages and halos.
    std::vector<double> overhead;
    /// For each link, the seconds that one token is under way between hosts, or in a batch between cores.
    std::vector<double> travel;
    std::vector<Transports> transports;
    /// The seconds for each token of the application that the busiest host sends or receives.
    double busiest_link = 0;
};

/// What one token of a link costs. It depends on the link's two nodes alone.
struct Crossing {
    double worker_seconds = 0;  ///< That the consumer spends on it, copying or waiting.
    double producer_seconds = 0;
    double travel_seconds = 0;
    Transports transports;
    std::vector<std::pair<int, double>> received;  ///< The hosts that receive some of it, and for how long.
    double sent = 0;                               ///< By all of the producer's hosts together, in seconds.
};

/// It costs nothing while either node has no workers.
Crossing cross(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer);

/// `crossings` has one for each link.
Traffic add_up_traffic(const Problem& problem, const std::vector<NodeLayout>& layouts,
                       const std::vector<Crossing>& crossings);

Traffic estimate_traffic(const Problem& problem, const std::vector<NodeLayout>& layouts);

}  // namespace udop
