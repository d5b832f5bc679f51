#pragma once

#include <map>
#include <vector>

#include "base/program.hpp"

namespace udop {

/// How one host's threads sit on the processors that the process may use.
struct Affinity {
    std::vector<int> cores;         ///< Those that have a worker. Never empty.
    std::map<int, int> processors;  ///< For each core, or empty where the system should place the threads.
    bool oversubscribed = false;    ///< The machine runs more of the plan's cores than it has.
};

/// The processors that a process may use.
struct Processors {
    std::vector<int> numbers;  ///< One of each physical core first, and then their hardware threads.
    std::size_t physical_cores = 0;
};

Affinity plan_affinity(const Program& program, int host, const Processors& processors);

/// Those in this thread's mask.
Processors allowed_processors();

void pin_this_thread(int processor);

/// Kernels, Fortran's above all, keep whole arrays on the stack. Only the pages that they touch cost memory.
void enlarge_thread_stacks();

}  // namespace udop
