#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "model/cluster.hpp"

namespace udop {

/// The part of this machine that we may use: within our CPU mask, our cgroup and CUDA_VISIBLE_DEVICES.
struct Machine {
    std::string architecture;  ///< "x86" or "arm", as kernels name it.
    std::string cpu_model;
    std::set<std::string, std::less<>> cpu_features;  ///< As Linux names them: "avx2", "avx512f", "sse4_1".
    int cores = 1;                                    ///< Physical ones.
    long memory = 0;                                  ///< In bytes.
    std::vector<Gpu> gpus;
    std::set<int> gpu_architectures;   ///< 90 for compute capability 9.0.
    std::vector<OpenClDevice> opencl;  ///< Empty until `look_for_opencl`.
};

/// Asking the GPU driver is slow, so its answer is kept in `cache_folder` until the next boot.
Machine find_machine(const std::filesystem::path& cache_folder);

/// This machine with all its cores and memory, whatever part of them we may use.
Machine without_limits(Machine machine);

/// The CPU's model, without the numbers that /proc/cpuinfo gives before its name.
std::string cpu_name(const Machine& machine);

/// One host, named "localhost".
Cluster as_cluster(const Machine& machine);

}  // namespace udop
