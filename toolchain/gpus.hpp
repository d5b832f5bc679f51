#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "model/cluster.hpp"

namespace udop {

struct FoundGpu {
    Gpu gpu;
    int architecture = 0;  ///< 90 for compute capability 9.0.
};

/// The GPUs that CUDA would show this process.
std::vector<FoundGpu> find_gpus(const std::filesystem::path& cache_folder);

/// Asks the program that lists them, so that no driver is loaded here. None if it fails.
std::vector<OpenClDevice> find_opencl_devices(const std::filesystem::path& lister);

/// The architecture that a model's name, such as "NVIDIA H100 80GB", stands for, if it is a well-known one.
std::optional<int> architecture_of(std::string_view model);

}  // namespace udop
