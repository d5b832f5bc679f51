#pragma once

#include "control/agent_protocol.hpp"
#include "control/janitor.hpp"

// What an agent arranges before it starts its program. Failures throw Error.
namespace udop::control {

struct VisibleGpus {
    std::optional<std::string> list;  ///< Nothing for all.
    std::string warning;
};

/// The CUDA_VISIBLE_DEVICES under which each planned number is the right GPU, given its present value.
/// `is_granted` says that Slurm set that, so that no other GPU is ours.
VisibleGpus visible_gpus(const std::vector<int>& planned, const std::optional<std::string>& list,
                         bool is_granted);

/// The interface for the run's data.
Interface data_interface(const Orders& orders, const std::vector<Interface>& interfaces);

/// Changes this process's environment and folder to the program's. Gives a warning, or an empty text.
std::string enter_environment(const Orders& orders, Janitor& janitor);

}  // namespace udop::control
