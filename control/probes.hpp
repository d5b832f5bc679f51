#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/program.hpp"
#include "control/options.hpp"

namespace udop::control {

/// The probes of one run, and the folder where the hosts leave their parts.
class Probes {
public:
    /// Throws Error for an unknown output or a file that cannot be written, so that no run is wasted.
    /// Every host must be able to write to `scratch`.
    Probes(const Program& program, std::vector<ProbeRequest> requests, const std::filesystem::path& scratch);
    ~Probes();
    Probes(const Probes&) = delete;
    Probes& operator=(const Probes&) = delete;

    /// Empty if nothing is probed.
    [[nodiscard]] const std::string& folder() const { return folder_; }

    /// Joins the parts into the files that were asked for. Throws Error.
    void write_files() const;

private:
    const Program& program_;
    std::vector<ProbeRequest> requests_;
    std::string folder_;
};

}  // namespace udop::control
