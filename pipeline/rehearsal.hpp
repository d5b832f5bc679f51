#pragma once

#include "pipeline/dependences.hpp"
#include "pipeline/ports.hpp"

namespace udop::pipeline {

/// How long a part takes for one block.
struct PartTimes {
    double on_host = 0;
    std::vector<double> on_device;  ///< Only for an OpenCL kernel. Infinite where it cannot run.
    /// The fraction of each device that it keeps busy meanwhile, which is small for a kernel of one work-group.
    std::vector<double> share;
};

/// A way between the host and a device.
struct Bus {
    double latency_seconds = 0;
    double bytes_per_second = 1;

    [[nodiscard]] double seconds_for(std::size_t bytes) const {
        return latency_seconds + static_cast<double>(bytes) / bytes_per_second;
    }
};

struct Times {
    std::vector<PartTimes> of_part;
    std::vector<Bus> of_device;
    int host_device = none;  ///< The first that is a CPU. It works in the host's memory.

    /// `none` for the host's.
    [[nodiscard]] int memory_of(int device) const { return device == host_device ? none : device; }
};

/// What an input stream or a C++ kernel gave for the first block. Neither can be asked for it again.
struct FirstBlock {
    std::vector<Bytes> outputs;
    std::size_t bytes_read = 0;
};

using FirstBlocks = std::map<int, FirstBlock>;  ///< By part.

struct Rehearsal {
    Times times;
    std::vector<bool> needs_zeros;  ///< For each part.
};

/// Reads a block from each input that `first` has none of. False if all are empty.
bool read_first_blocks(const Graph& graph, const Dependences& dependences, const Wiring& wiring,
                       FirstBlocks& first);

/// Takes those blocks through the kernels, and adds what the C++ kernels make of them. Throws Error.
Rehearsal rehearse(const Graph& graph, const Dependences& dependences, const Wiring& wiring,
                   const Workshop& workshop, FirstBlocks& first);

}  // namespace udop::pipeline
