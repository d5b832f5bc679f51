#pragma once

#include <optional>
#include <string>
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
    std::optional<std::string> trace;  ///< Empty for the usual file.
    std::string timings;
    double stall_seconds = 60;
    bool waits_for_job = true;
    bool help = false;
    bool gdb = false;
    std::vector<std::string> gdb_words;

    /// Where a job that launch.sh has submitted keeps its progress line, for that to show.
    std::string progress_file;
};

/// Throws UsageError.
Options parse_options(const std::vector<std::string>& words);

/// The text of --help, with the settings that may be changed.
std::string usage(const std::vector<Setting>& settings);

}  // namespace udop::control
