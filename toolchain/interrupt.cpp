#include "toolchain/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace udop {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<int> pending_signal = 0;
std::mutex mutex;
int holders = 0;
std::array<struct sigaction, stop_signals.size()> earlier_actions;

void note_signal(int signal) { pending_signal = signal; }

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

}  // namespace udop
