#pragma once

#include <vector>

#include "runtime/node_runner.hpp"

namespace udop {

/// Records passes of a loop on a GPU until they repeat, and then has the GPU repeat them without the host. That leaves
/// every token in the buffer where the host believes it to be. A pass is one firing of each node.
///
/// While it records, nothing else may run on its thread.
class Replay {
public:
    /// With fewer passes to go, recording costs more than it saves.
    static constexpr long fewest_passes = 256;

    /// The memory of the loop's one GPU. Null unless its passes are alike and need nothing of the host.
    static Memory* memory_for(const Site& site, NodeRunners& nodes, int loop, int lane);

    /// Starts to record. Each pass makes `steps` iterations.
    Replay(Memory& memory, NodeRunners& nodes, const Loop& loop, long steps);

    [[nodiscard]] bool is_recording() const { return recorder_ != nullptr; }
    void end_pass();

    [[nodiscard]] bool is_ready() const { return passes_per_launch_ > 0; }
    /// Makes a few milliseconds' worth of at most so many passes, and tells how many.
    long play(long passes);

private:
    struct Part {
        NodeRunner* node;
        double seconds;  ///< In its kernel: before the first pass, and then during it.
    };

    void wait_for_device();
    [[nodiscard]] bool is_held_up_by_launches();
    void stop_recording();

    Device& device_;
    const long steps_;
    std::vector<Part> parts_;
    Memory::Reserve reserve_;
    std::unique_ptr<Recorder> recorder_;
    long recorded_ = 0;
    double pass_seconds_ = 0;
    double burst_seconds_ = 0;
    Enqueue launch_;
    long passes_per_launch_ = 0;
};

}  // namespace udop
