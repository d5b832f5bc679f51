#pragma once

#include <vector>

#include "model/planning/layout.hpp"

namespace udop {

/// What it costs to move data between the workers of a schedule.
struct Traffic {
    /// For each node and token, the seconds that a worker spends on copies, messages and halos.
    std::vector<double> overhead;
    /// For each link, the seconds that one token is under way between hosts.
    std::vector<double> travel;
    std::vector<Transports> transports;
    /// The seconds for each token of the application that the busiest host sends or receives.
    double busiest_link = 0;
};

Traffic estimate_traffic(const Problem& problem, const std::vector<Layout>& layouts,
                         const Schedule& schedule);

}  // namespace udop
