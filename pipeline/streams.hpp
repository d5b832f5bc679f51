#pragma once

#include <span>

#include "pipeline/graph.hpp"

namespace udop::pipeline {

/// Wakes the threads that wait for a descriptor, once the run has no more use for them.
class Alarm {
public:
    Alarm();
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    ~Alarm();

    void ring() const;
    /// Waits until the descriptor has one of the events of poll(2). False if the alarm rings first.
    [[nodiscard]] bool await(int descriptor, short events) const;

private:
    int descriptor_;
};

/// Fills the block from an input stream, and gives how many bytes came. Fewer mean that the stream has ended, and
/// the rest is then zeros. Throws Error.
std::size_t read_block(const Part& input, std::span<std::byte> block, const Alarm& alarm);

/// The calling thread must block SIGPIPE. Throws Error.
void write_block(const Part& output, std::span<const std::byte> block, const Alarm& alarm);

}  // namespace udop::pipeline
