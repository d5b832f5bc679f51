#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace udop {

/// A child process to run. Its standard input is /dev/null.
struct Command {
    std::vector<std::string> words;        ///< The first is looked up on the PATH.
    std::filesystem::path folder;          ///< Where it runs. By default our working folder.
    std::vector<std::string> environment;  ///< "NAME=value", on top of ours.
    /// Files that are replaced by its standard output and error. They may be the same file.
    std::filesystem::path output = "/dev/null";
    std::filesystem::path errors = "/dev/null";
    /// After this it gets SIGTERM, and SIGKILL two seconds later.
    std::optional<std::chrono::duration<double>> time_limit;
};

struct Outcome {
    int status = 0;  ///< Its exit status, unless a signal ended it.
    int signal = 0;
    bool timed_out = false;

    [[nodiscard]] bool succeeded() const { return status == 0 && signal == 0 && !timed_out; }
};

/// Runs the command and waits for it. The child is killed if we die. Throws Error if it cannot be started.
/// Several threads may call this at once.
Outcome run(const Command& command);

struct Transcript {
    Outcome outcome;
    std::string output;
    std::string errors;
};

/// Like `run`, but keeps what the command writes in memory, where a full disk cannot swallow it.
Transcript run_and_listen(Command command);

/// What the command writes to its standard output, or nothing if it is missing or fails.
std::optional<std::string> output_of(const std::vector<std::string>& words);

/// "exited with status 3", "was killed by signal 11 (Segmentation fault)", "ran out of time".
std::string describe(const Outcome& outcome);

}  // namespace udop
