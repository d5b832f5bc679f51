#include "control/supervisor.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop::control {
namespace {

constexpr unsigned grace_seconds = 5;

/// A signal that we were told to ignore, as by nohup, stays ignored.
sigset_t watched_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGALRM);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
    }
    return signals;
}

std::set<pid_t> our_children() {
    std::set<pid_t> children;
    siginfo_t info{};
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return children;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        const std::optional<pid_t> process = text::parse_number<pid_t>(entry.path().filename().native());
        std::string line;
        if (!process || !std::getline(std::ifstream(entry.path() / "stat"), line)) continue;
        char state = 0;
        pid_t parent = 0;
        std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
        if (parent == getpid()) children.insert(*process);
    }
    return children;
}

/// Orphans below us become our children. `inherited` ones are the shell's, as in `launch.sh > >(tee log)`.
void end_orphans(const std::set<pid_t>& inherited) {
    for (bool found = true; found;) {
        found = false;
        for (const pid_t orphan : our_children()) {
            if (inherited.contains(orphan) || kill(orphan, SIGKILL) != 0) continue;
            waitpid(orphan, nullptr, 0);
            found = true;
        }
    }
}

pid_t start(const std::vector<std::string>& words, int death_signal, const sigset_t& mask) {
    std::vector<char*> arguments;
    for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    std::array<int, 2> report{};  // A successful exec closes it; a failed one writes errno to it.
    const pid_t parent = getpid();
    const pid_t child = pipe2(report.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &mask, nullptr);
        prctl(PR_SET_PDEATHSIG, death_signal);
        if (getppid() == parent) execvp(arguments[0], arguments.data());
        const int reason = errno;
        _exit(write(report[1], &reason, sizeof reason) > 0 ? 127 : 126);
    }
    int reason = errno;
    if (child > 0) {
        close(report[1]);
        const bool started = read(report[0], &reason, sizeof reason) == 0;
        close(report[0]);
        if (started) return child;
    }
    throw Error("cannot run " + words.front() + ": " + std::generic_category().message(reason));
}

Ending wait_for(pid_t child, Child kind, const sigset_t& signals) {
    Ending ending;
    for (int status = 0;;) {
        siginfo_t info{};
        const int signal = sigwaitinfo(&signals, &info);
        if (signal == SIGCHLD && waitpid(child, &status, WNOHANG) == child) {
            ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
            ending.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
            return ending;
        }
        if (signal < 0 || signal == SIGCHLD || (signal == SIGINT && kind == Child::debugger)) continue;
        if (signal == SIGALRM) {
            kill(child, SIGKILL);
        } else if (ending.stop_signal == 0) {
            ending.stop_signal = signal;
            alarm(grace_seconds);
            // What is typed at the terminal reaches the child by itself.
            const bool typed = info.si_code == SI_KERNEL && signal != SIGHUP;
            if (!typed) kill(child, kind == Child::launcher ? SIGTERM : signal);
        }
    }
}

}  // namespace

Ending supervise(const std::vector<std::string>& words, Child kind) {
    std::signal(SIGCHLD, SIG_DFL);
    const sigset_t signals = watched_signals();
    sigset_t earlier_mask;
    sigprocmask(SIG_BLOCK, &signals, &earlier_mask);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    const std::set<pid_t> inherited = our_children();
    const pid_t child = start(words, kind == Child::launcher ? SIGTERM : SIGKILL, earlier_mask);
    const Ending ending = wait_for(child, kind, signals);
    end_orphans(inherited);
    return ending;
}

}  // namespace udop::control
