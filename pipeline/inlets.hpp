#pragma once

#include <mutex>

#include "pipeline/dependences.hpp"
#include "pipeline/streams.hpp"

namespace udop::pipeline {

/// A graph's input streams. Once some have ended, it ends each other at the first block that no sink can use, so that
/// nothing waits for such a block. Each may be read by a thread of its own.
class Inlets {
public:
    Inlets(const Graph& graph, const Dependences& dependences);

    /// As `read_block`, for the block with that index.
    std::size_t read(int input, long index, std::span<std::byte> block);
    /// For a block that was read earlier.
    void note(int input, long index, std::size_t bytes, std::size_t room);
    void abandon();

private:
    static constexpr long endless = 1L << 60;

    struct Inlet {
        long blocks = endless;  ///< That it had, or that are of use.
        long reading = none;
        Alarm alarm;
    };

    static void shorten(Inlet& inlet, long blocks);

    const Graph& graph_;
    std::vector<Delays> sinks_;
    std::mutex mutex_;
    std::map<int, Inlet> inlets_;
};

}  // namespace udop::pipeline
