#pragma once

#include <filesystem>

namespace udop {

struct ProbeOptions {
    std::filesystem::path output;  ///< Empty for standard output.
    bool force = false;            ///< Whether the output may replace a file.
};

/// `udopc probe`: writes this machine as a cluster file.
int probe(const ProbeOptions& options);

}  // namespace udop
