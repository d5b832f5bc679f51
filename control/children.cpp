#include "control/children.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop::control {
namespace {

[[noreturn]] void fail(const std::string& what) { throw Error(what + ": " + std::strerror(errno)); }

std::vector<int> numbers_in(const char* folder) {
    std::vector<int> numbers;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
        if (const std::optional<int> number = text::parse_number<int>(entry.path().filename().native()))
            numbers.push_back(*number);
    return numbers;
}

std::set<pid_t> our_children() {
    std::set<pid_t> children;
    siginfo_t info{};
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return children;
    // Most kernels list them, which is far quicker than asking every process.
    if (std::ifstream list("/proc/thread-self/children"); list)
        return {std::istream_iterator<pid_t>(list), std::istream_iterator<pid_t>()};
    for (const pid_t process : numbers_in("/proc")) {
        std::string line;
        if (!std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), line)) continue;
        char state = 0;
        pid_t parent = 0;
        std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
        if (parent == getpid()) children.insert(process);
    }
    return children;
}

pid_t give_birth(const Birth& birth) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) fail("cannot start a process");
    if (child > 0) return child;

    if (birth.dies_with_us && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) _exit(1);
    if (birth.is_apart) {
        setsid();
        dup2(Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
    }
    if (birth.output >= 0) dup2(birth.output, STDOUT_FILENO);
    if (birth.errors >= 0) dup2(birth.errors, STDERR_FILENO);
    return 0;
}

}  // namespace

std::string describe_signal(int signal) {
    return "signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
}

std::string describe(const Ending& ending) {
    if (ending.signal == 0) return "exited with status " + std::to_string(ending.status);
    return "was killed by " + describe_signal(ending.signal);
}

Ends make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends make_socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail("cannot make a socket");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool read_some(Descriptor& pipe, std::string& text) {
    if (!pipe) return false;
    std::array<char, 65536> block;
    const ssize_t count = read(pipe.get(), block.data(), block.size());
    if (count == 0) pipe = {};
    if (count > 0) text.append(block.data(), count);
    return count > 0;
}

pid_t start(const Words& words, const Birth& birth) {
    std::vector<char*> arguments;
    for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    Ends report = make_socket_pair();  // A successful exec closes it; a failed one writes errno to it.
    const pid_t child = give_birth(birth);
    if (child == 0) {
        if (birth.kept >= 0) fcntl(birth.kept, F_SETFD, 0);
        sigset_t nothing;
        sigemptyset(&nothing);
        sigprocmask(SIG_SETMASK, &nothing, nullptr);
        execvp(arguments[0], arguments.data());
        const int reason = errno;
        _exit(write(report.theirs.get(), &reason, sizeof reason) > 0 ? 127 : 126);
    }
    report.theirs = {};
    int reason = 0;
    if (read(report.ours.get(), &reason, sizeof reason) <= 0) return child;
    waitpid(child, nullptr, 0);
    errno = reason;
    fail("cannot run " + words.front());
}

pid_t start_copy(const std::function<int()>& function, const Birth& birth) {
    if (const pid_t child = give_birth(birth); child > 0) return child;
    // Those that outlive an exec were given to launch.sh, and may be meant for a kernel.
    for (const int descriptor : numbers_in("/proc/self/fd"))
        if (descriptor != birth.kept && fcntl(descriptor, F_GETFD) == FD_CLOEXEC) close(descriptor);
    try {
        _exit(function());
    } catch (const std::exception& error) {
        dprintf(STDERR_FILENO, "launch.sh: error: %s\n", error.what());
        _exit(EXIT_FAILURE);
    }
}

std::optional<Ending> ending_of(pid_t child) {
    int status = 0;
    if (waitpid(child, &status, WNOHANG) != child) return std::nullopt;
    return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.status = WEXITSTATUS(status)};
}

Answer ask(const Words& words, std::optional<double> limit_seconds) try {
    Ends output = make_pipe();
    Ends errors = make_pipe();
    const pid_t child = start(words, {.output = output.theirs.get(),
                                      .errors = errors.theirs.get(),
                                      .is_apart = true,
                                      .dies_with_us = true});
    output.theirs = {};
    errors.theirs = {};
    Answer answer;
    for (const double began = now(); output.ours || errors.ours;) {
        if (limit_seconds && now() > began + *limit_seconds) {
            kill(child, SIGKILL);
            break;
        }
        std::array<pollfd, 2> watched{{{output.ours.get(), POLLIN}, {errors.ours.get(), POLLIN}}};
        poll(watched.data(), watched.size(), 100);
        read_some(output.ours, answer.output);
        read_some(errors.ours, answer.errors);
    }
    int status = 0;
    answer.succeeded = waitpid(child, &status, 0) == child && status == 0;
    return answer;
} catch (const Error& error) {
    return {.errors = error.what()};
}

Orphanage::Orphanage() : spared_(our_children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

bool Orphanage::has_orphans() const {
    return std::ranges::count_if(our_children(), [&](pid_t child) {
               return !spared_.contains(child) && !ending_of(child);
           }) > 0;
}

void Orphanage::kill_all() const {
    for (bool found = true; found;) {
        std::set<pid_t> orphans = our_children();
        std::erase_if(orphans,
                      [&](pid_t orphan) { return spared_.contains(orphan) || kill(orphan, SIGKILL) != 0; });
        for (const pid_t orphan : orphans) waitpid(orphan, nullptr, 0);
        found = !orphans.empty();
    }
}

}  // namespace udop::control
