#pragma once

#include <map>

#include "opencl/queue.hpp"

namespace udop::pipeline {

/// The blocks of the host's memory that one thread has lent to a CPU device, which then needs no copy of them.
class Loans {
public:
    cl_mem lend(const opencl::Queue& queue, std::byte* block, std::size_t bytes, bool is_written);
    /// The blocks are the host's again when the queue has done all that it now has.
    void call_in(opencl::Queue& queue);

private:
    struct Loan {
        opencl::OwnedBuffer buffer;
        std::size_t written_bytes = 0;
    };

    std::map<std::byte*, Loan> loans_;
};

}  // namespace udop::pipeline
