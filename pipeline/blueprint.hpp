#pragma once

#include "base/program.hpp"
#include "pipeline/stages.hpp"

namespace udop::pipeline {

/// A stage, or a transfer between the host and a device.
struct Step {
    int first_node = 0;
    int end_node = 0;
    int from_device = none;  ///< Of a download.
    /// How many blocks behind the inputs it works, once the pipeline is full.
    long lag = 0;
    double seconds = 0;
    int copies = 1;
};

/// The runtime's program for a pipeline. Each stage has a thread, and so has each way to or from a device.
struct Blueprint {
    Program program;
    std::vector<int> part_of_node;  ///< `none` for a transfer.
    std::vector<int> device_of_part;
    std::vector<Step> steps;
    std::vector<int> step_of_node;
    double period = 0;
};

Blueprint draw_blueprint(const Graph& graph, const Wiring& wiring, const Times& times, const Mapping& mapping,
                         const std::vector<StagePlan>& stages);

/// The text of `Pipeline::plan`.
std::string describe(const Blueprint& blueprint, const Workshop& workshop);

}  // namespace udop::pipeline
