#pragma once

#include "offload/driver/command_line.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop::cc {

/// The programs and files that udop-cc builds with.
struct Tools {
    bool is_cpp_driver = false;
    std::string host;  ///< gcc or g++.
    std::string cpp;
    std::string nvcc;  ///< Empty if there is none.
    std::filesystem::path headers;
    std::filesystem::path runtime;
};

/// Throws Error.
Tools find_tools(const std::filesystem::path& called_as);

/// On our own streams. Gives its exit status. Throws Error if it cannot be started, or a signal ends it.
int run_attached(const Words& command);

/// Names files in a folder that goes with all that it holds.
class Scratch {
public:
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
    /// A path that it has not given before.
    std::filesystem::path file(const std::string& suffix) {
        return folder() / (std::to_string(count_++) + suffix);
    }

private:
    ScratchFolder folder_;
    int count_ = 0;
};

}  // namespace udop::cc
