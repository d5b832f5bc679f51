#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "base/socket.hpp"
#include "control/words.hpp"

// Starting and ending processes. Failures throw Error.
namespace udop::control {

/// A shell's status for a process that signal n ended is this plus n.
inline constexpr int signal_status = 128;

struct Ending {
    int status = 0;  ///< The exit status, unless a signal ended the process.
    int signal = 0;

    [[nodiscard]] bool is_success() const { return status == 0 && signal == 0; }
};

/// "exited with status 3", "was killed by signal 9 (Killed)".
std::string describe(const Ending& ending);
/// "signal 15 (Terminated)".
std::string describe_signal(int signal);

/// No program that we start inherits either end unasked.
struct Ends {
    Descriptor ours;
    Descriptor theirs;
};
/// Our end reads, and never waits.
Ends make_pipe();
Ends make_socket_pair();
/// Appends what is there, up to 64 KiB, and tells whether there was any. It closes a pipe that has ended.
bool read_some(Descriptor& pipe, std::string& text);

struct Birth {
    int output = -1;  ///< In place of our standard output.
    int errors = -1;
    int kept = -1;          ///< A further descriptor for the child.
    bool is_apart = false;  ///< It has no input, and a session of its own, which signals to our group miss.
    bool dies_with_us = false;
};

pid_t start(const Words& words, const Birth& birth);
/// Runs a function in a copy of this process that has only the standard streams and `birth.kept`.
pid_t start_copy(const std::function<int()>& function, const Birth& birth);
/// Nothing while the child runs.
std::optional<Ending> ending_of(pid_t child);

struct Answer {
    bool succeeded = false;
    std::string output;
    std::string errors;
};
/// Runs a short command to its end. One that is missing, or is killed for outlasting the limit, is an answer too.
Answer ask(const Words& words, std::optional<double> limit_seconds = std::nullopt);

/// While it lives, orphans below this process become its children. At its end it kills all children but those
/// that were there before, such as the shell's in `launch.sh > >(tee log)`.
class Orphanage {
public:
    Orphanage();
    ~Orphanage() { kill_all(); }
    Orphanage(const Orphanage&) = delete;
    Orphanage& operator=(const Orphanage&) = delete;

    /// Whether any still runs.
    [[nodiscard]] bool has_orphans() const;
    void kill_all() const;

private:
    std::set<pid_t> spared_;
};

}  // namespace udop::control
