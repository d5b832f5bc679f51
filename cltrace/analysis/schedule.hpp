#pragma once

#include "cltrace/analysis/dependences.hpp"

// What the true dependences alone allow.
namespace udop::cltrace {

struct CriticalPath {
    std::vector<int> commands;
    double seconds = 0;
    double all_seconds = 0;  ///< Of all commands, one after the other.
};

CriticalPath find_critical_path(const History& history, const std::vector<Dependence>& dependences);

struct Split {
    std::vector<double> slowness;  ///< For each device, its time for what takes the first 1.
    std::vector<int> launches;
    double speedup = 1;  ///< Over the first alone.
};

/// List scheduling of the kernels: the longest way to the end goes first, to the device that ends it soonest. Transfers are free.
Split find_split(const History& history, const std::vector<Dependence>& dependences,
                 std::vector<double> slowness);

/// From the kernels that the trace has on several devices. Without any, it takes two equal devices.
std::vector<double> measured_slowness(const History& history);

}  // namespace udop::cltrace
