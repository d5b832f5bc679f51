#pragma once

#include "pipeline/rehearsal.hpp"

namespace udop::pipeline {

/// An OpenCL kernel has no state, so outside a cycle it can work on several blocks at once, up to this many.
inline constexpr int most_copies = 4;

struct Mapping {
    std::vector<int> device_of_part;   ///< `none` for the host.
    std::vector<double> knot_seconds;  ///< Between two blocks, with all the copies that it could have.
    /// The seconds between two blocks: those of the slowest knot, the busiest device or the busiest way to one.
    double period = 0;
};

/// Gives the OpenCL kernels of each knot one device, so that the period is short. Throws Error if a knot has no
/// device that all its kernels run on.
Mapping map_to_devices(const Graph& graph, const Dependences& dependences, const Wiring& wiring,
                       const Times& times);

}  // namespace udop::pipeline
