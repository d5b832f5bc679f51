#pragma once

#include "base/dataflow.hpp"
#include "cltrace/kernels/uses.hpp"

// A trace with its handles resolved.
namespace udop::cltrace {

/// With its sub-buffers.
struct Buffer {
    std::string name;  ///< "buffer 2 (out)", after the first argument that it was.
    std::uint64_t bytes = 0;
};

struct Access {
    int buffer = none;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool is_read = false;
    bool is_write = false;
    bool is_whole = false;  ///< Every byte in between is touched.
    bool is_guess = false;  ///< From the buffer's flags.
    bool is_forbidden_read = false;
    bool is_forbidden_write = false;
    std::uint64_t shape = 0;  ///< Of a rectangle with gaps.
};

struct Command {
    Operation operation = Operation::other;
    int title = 0;    ///< In `History::titles`: the kernel's name, or "WriteBuffer".
    int ordinal = 0;  ///< Among those of its title, from 1.
    int site = 0;
    int thread = 0;
    int queue = none;
    int until = 0;       ///< The first command that began after this call returned.
    int mapping = none;  ///< Of an unmap.
    bool is_blocking = false;
    bool is_source_reused = false;
    bool is_for_reading = false;
    std::vector<int> waits;
    std::vector<Access> accesses;
    /// What a read or a map fills, or what a write or a kernel's values come from.
    std::vector<HostRange> host;
    std::uint64_t work_offset = 0;
    std::uint64_t values = 0;  ///< A hash of a kernel's arguments.
    double seconds = 0;

    /// Others only tell what the host knows. A sample is shown if it finds a change.
    [[nodiscard]] bool is_shown() const { return operation < Operation::user_event || !accesses.empty(); }
    [[nodiscard]] bool is_wait() const {
        return operation == Operation::finish || operation == Operation::wait;
    }
};

struct Queue {
    std::string device;
    bool is_in_order = true;
};

struct Sample {
    int command;
    Access access;
};

struct History {
    std::string program;
    std::vector<Command> commands;  ///< In the order in which their calls began.
    std::vector<Sample> samples;
    std::vector<Buffer> buffers;
    std::vector<Queue> queues;
    std::vector<std::string> titles;
    std::vector<std::string> lines;  ///< For each site. The first stands for none.
    std::vector<std::string> warnings;

    /// "WriteBuffer:2".
    [[nodiscard]] std::string name_of(int command) const;
    [[nodiscard]] int size() const { return static_cast<int>(commands.size()); }
};

/// Throws Error for what is no trace.
History read_history(std::string_view trace);

}  // namespace udop::cltrace
