#pragma once

#include "offload/driver/command_line.hpp"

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

/// Gives its exit status. With a `log`, all that it prints goes there. Throws Error if it cannot be started.
int run(const Words& command, const std::filesystem::path& log = {});

/// A new folder, which goes with all that it holds.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    /// A path that it has not given before.
    std::filesystem::path file(const std::string& suffix);

private:
    std::filesystem::path folder_;
    int count_ = 0;
};

}  // namespace udop::cc
