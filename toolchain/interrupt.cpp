#include "toolchain/interrupt.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>

namespace udop {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> pending_signal = 0;
std::mutex mutex;
int holders = 0;
std::array<struct sigaction, stop_signals.size()> earlier_actions;

std::atomic<const char*> announcement = "";

void note_signal(int signal) { pending_signal = signal; }

void announce_and_end(int signal) {
    const char* text = announcement;
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, std::strlen(text));
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

DeferredInterrupt::DeferredInterrupt() {
    const std::lock_guard lock(mutex);
    if (holders++ > 0) return;
    struct sigaction action {};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < stop_signals.size(); i++) {
        sigaction(stop_signals[i], nullptr, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN) sigaction(stop_signals[i], &action, nullptr);
    }
}

DeferredInterrupt::~DeferredInterrupt() {
    const std::lock_guard lock(mutex);
    if (--holders > 0) return;
    for (std::size_t i = 0; i < stop_signals.size(); i++)
        sigaction(stop_signals[i], &earlier_actions[i], nullptr);
    if (const int signal = pending_signal.exchange(0); signal != 0) std::raise(signal);
}

bool interrupted() { return pending_signal != 0; }

void announce_interrupts(const char* text) {
    announcement = text;
    for (const int signal : stop_signals)
        if (std::signal(signal, announce_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace udop
