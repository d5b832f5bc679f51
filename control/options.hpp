#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/settings.hpp"

namespace udop::control {

/// A wrong command line.
class UsageError : public Error {
public:
    using Error::Error;
};

/// One `--probe NODE.PORT=FILE`.
struct ProbeRequest {
    std::string output;
    std::string file;
};

struct Options {
    std::vector<Assignment> assignments;
    std::vector<ProbeRequest> probes;
    bool help = false;
    bool gdb = false;
    std::vector<std::string> gdb_words;

    // The rest is for the copy of the control program that mpirun starts on each host.
    std::optional<int> host;
    std::string timings;
    std::string working_folder;
    std::string wrapper;
    std::vector<std::string> taps;  ///< The probes' outputs.
    std::string tap_folder;
};

/// Throws UsageError.
Options parse_options(const std::vector<std::string>& words);

/// The part of the options that a host's own program takes.
std::vector<std::string> run_words(const Options& options);

/// The text of --help, with the settings that may be changed.
std::string usage(const std::vector<Setting>& settings);

}  // namespace udop::control
