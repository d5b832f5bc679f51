#include "toolchain/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/error.hpp"
#include "base/files.hpp"
#include "toolchain/interrupt.hpp"

namespace udop {
namespace {
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
    std::vector<std::string> entries = changes;
    for (char** entry = environ; *entry != nullptr; entry++) {
        const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
        if (std::ranges::none_of(changes,
                                 [&](const std::string& change) { return change.starts_with(name); }))
            entries.emplace_back(*entry);
    }
    return entries;
}

bool redirect(int stream, const char* path, int mode) {
    const int file = open(path, mode, 0666);
    return file >= 0 && (file == stream || (dup2(file, stream) >= 0 && close(file) == 0));
}

/// Runs between fork and exec, so it may not allocate. It returns only on a failure.
void become(const Command& command, char** words, char** environment, pid_t parent) {
    constexpr int replace = O_WRONLY | O_CREAT | O_TRUNC;
    // A group of its own lets us end whatever it starts.
    if (setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) return;
    if (!redirect(STDIN_FILENO, "/dev/null", O_RDONLY) ||
        !redirect(STDOUT_FILENO, command.output.c_str(), replace))
        return;
    const bool shared = command.errors.native() == command.output.native();
    if (shared ? dup2(STDOUT_FILENO, STDERR_FILENO) < 0
               : !redirect(STDERR_FILENO, command.errors.c_str(), replace))
        return;
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) execvpe(words[0], words, environment);
}

pid_t start(const Command& command) {
    const auto failure = [&](int error) {
        return Error(
            fmt::format("cannot run {}: {}", command.words.at(0), std::generic_category().message(error)));
    };
    const std::vector<std::string> environment = environment_with(command.environment);
    std::vector<char*> word_pointers = pointers_to(command.words);
    std::vector<char*> environment_pointers = pointers_to(environment);

    std::array<int, 2> report{};  // A successful exec closes it; a failed one writes errno to it.
    if (pipe2(report.data(), O_CLOEXEC) != 0) throw failure(errno);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) become(command, word_pointers.data(), environment_pointers.data(), parent);
    int error = errno;
    if (child == 0) _exit(write(report[1], &error, sizeof error) > 0 ? 127 : 126);
    close(report[1]);
    const bool failed = child < 0 || read(report[0], &error, sizeof error) > 0;
    close(report[0]);
    if (!failed) return child;
    if (child > 0) waitpid(child, nullptr, 0);
    throw failure(error);
}

/// Leaves the child unreaped, so that its number still names its group. False if `give_up` said so first.
template <class Predicate>
bool wait_for_exit(pid_t child, Predicate give_up) {
    for (auto pause = 200us; !give_up();
         pause = std::min<std::chrono::microseconds>(pause + pause / 4, 10ms)) {
        siginfo_t info{};
        if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) return true;
        std::this_thread::sleep_for(pause);
    }
    return false;
}

/// Its path also serves a child, until that starts its program.
class MemoryFile {
public:
    MemoryFile() {
        const int created = memfd_create("udop", MFD_CLOEXEC);
        descriptor_ = fcntl(created, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);  // A standard stream may be closed.
        if (created >= 0) close(created);
        if (descriptor_ < 0) throw Error("cannot keep a command's output: there are too many open files");
    }
    ~MemoryFile() { close(descriptor_); }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

private:
    int descriptor_ = -1;
};

}  // namespace

Outcome run(const Command& command) {
    const DeferredInterrupt deferred;
    const pid_t child = start(command);
    const Clock::time_point started = Clock::now();
    Outcome outcome;
    outcome.timed_out = !wait_for_exit(child, [&] {
        return interrupted() || (command.time_limit && Clock::now() - started > *command.time_limit);
    });
    if (outcome.timed_out) {
        kill(-child, SIGTERM);
        wait_for_exit(child, [deadline = Clock::now() + 2s] { return Clock::now() > deadline; });
    }
    kill(-child, SIGKILL);
    int status = 0;
    if (waitpid(child, &status, 0) != child) throw Error("lost track of " + command.words.front());
    if (interrupted()) throw Error("interrupted");
    if (WIFSIGNALED(status))
        outcome.signal = WTERMSIG(status);
    else
        outcome.status = WEXITSTATUS(status);
    return outcome;
}

Transcript run_and_listen(Command command) {
    const MemoryFile output;
    const MemoryFile errors;
    command.output = output.path();
    command.errors = errors.path();
    return {run(command), read_file(output.path()), read_file(errors.path())};
}

std::optional<std::string> output_of(const std::vector<std::string>& words) {
    try {
        Transcript transcript = run_and_listen({words});
        if (transcript.outcome.succeeded()) return std::move(transcript.output);
    } catch (const Error&) {
        if (interrupted()) throw;
    }
    return std::nullopt;
}

std::string describe(const Outcome& outcome) {
    if (outcome.timed_out) return "ran out of time";
    if (outcome.signal == 0) return fmt::format("exited with status {}", outcome.status);
    return fmt::format("was killed by signal {} ({})", outcome.signal, strsignal(outcome.signal));
}

}  // namespace udop
