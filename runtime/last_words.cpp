#include "runtime/last_words.hpp"

#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "runtime/activity.hpp"

namespace udop {
namespace {

struct Ending {
    int signal;
    const char* cause;
    bool is_crash;
};

constexpr std::array<Ending, 7> endings = {{
    {SIGSEGV, "a bad memory access (SIGSEGV)", true},
    {SIGBUS, "a bad memory access (SIGBUS)", true},
    {SIGFPE, "an arithmetic fault (SIGFPE)", true},
    {SIGILL, "an instruction that this CPU lacks (SIGILL)", true},
    {SIGABRT, "it aborted (SIGABRT)", true},
    {SIGTERM, "the run was stopped (SIGTERM)", false},
    {SIGINT, "the run was stopped (SIGINT)", false},
}};

int output = STDERR_FILENO;
std::array<struct sigaction, endings.size()> earlier_actions;

/// A line of text, built without allocating, as a signal handler must.
class Line {
public:
    Line& operator<<(std::string_view text) {
        size_ += text.copy(text_.data() + size_, text_.size() - size_);
        return *this;
    }
    Line& operator<<(long number) {
        size_ = std::to_chars(text_.data() + size_, text_.data() + text_.size(), number).ptr - text_.data();
        return *this;
    }
    void write_out() const { [[maybe_unused]] const ssize_t written = write(output, text_.data(), size_); }

private:
    std::array<char, 1024> text_{};
    std::size_t size_ = 0;
};

/// Tells whether the thread was in a kernel.
bool describe(const Activity& activity, const char* severity, const char* event, const char* cause) {
    const char* node = activity.node.load(std::memory_order_acquire);
    if (node == nullptr) return false;
    Line line;
    line << severity << ": node '" << node << "' " << event << " in " << activity.phase.load();
    if (activity.firing >= 0) line << " " << activity.firing.load();
    (line << ": " << cause << "\n").write_out();
    return true;
}

// What kernels printed before the end is worth the small risk of flushing here.
void flush_standard_output() {
    if (ftrylockfile(stdout) != 0) return;
    fflush_unlocked(stdout);
    funlockfile(stdout);
}

void on_signal(int signal, siginfo_t* details, void* /*context*/) {
    std::size_t index = 0;
    while (endings[index].signal != signal) index++;
    const Ending& ending = endings[index];

    // A crash outside all kernels is in a thread that one has started, or in a heap that one has damaged.
    if (ending.is_crash && describe(Activity::of_this_thread(), "error", "crashed", ending.cause)) {
        flush_standard_output();
    } else {
        say_last_words(ending.cause);
    }

    // A fault recurs on return, and so reaches a sanitizer's handler with its details intact.
    sigaction(signal, &earlier_actions[index], nullptr);
    const bool recurs = ending.is_crash && details->si_code > 0;
    if (!recurs) raise(signal);
}

void on_exit_call() {
    if (!describe(Activity::of_this_thread(), "error", "failed", "its kernel ended the process")) return;
    std::fflush(stdout);
    _exit(EXIT_FAILURE);
}

}  // namespace

void say_last_words(const char* cause) {
    for (const Activity& activity : Activity::of_all_threads()) describe(activity, "note", "was", cause);
    flush_standard_output();
}

void arrange_last_words(int descriptor) {
    output = descriptor;
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t index = 0; index < endings.size(); index++) {
        sigaction(endings[index].signal, nullptr, &earlier_actions[index]);
        if (earlier_actions[index].sa_handler != SIG_IGN) sigaction(endings[index].signal, &action, nullptr);
    }
    std::atexit(on_exit_call);
}

void add_signal_stack() {
    stack_t present{};
    if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
    thread_local std::vector<std::byte> memory(std::size_t{64} << 10);
    const stack_t stack{.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
    sigaltstack(&stack, nullptr);
}

}  // namespace udop
