#include "control/poller.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.hpp"
#include "control/words.hpp"

namespace udop::control {

Poller::Poller() : last_wake_(now()) {
    std::signal(SIGCHLD, SIG_DFL);
    for (const int signal : {SIGCHLD, SIGPIPE, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) catch_signal(signal);
}

void Poller::catch_signal(int signal) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) return;
    caught_.insert(signal);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int caught : caught_) sigaddset(&signals, caught);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    signals_ = Descriptor(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
    if (!signals_) throw Error("cannot watch for signals: there are too many open files");
}

void Poller::wait() {
    watch(signals_);
    poll(watched_.data(), watched_.size(), 100);
    ready_.clear();
    for (const pollfd& entry : watched_)
        if ((entry.revents & ~POLLOUT) != 0) ready_.insert(entry.fd);
    watched_.clear();
    const double wake = now();
    time_ += std::min(wake - std::exchange(last_wake_, wake), 1.0);
}

std::optional<int> Poller::take_signal() {
    for (signalfd_siginfo info{}; read(signals_.get(), &info, sizeof info) > 0;)
        if (info.ssi_signo != SIGCHLD && info.ssi_signo != SIGPIPE) return info.ssi_signo;
    return std::nullopt;
}

bool StopRequests::add(int signal, double time) {
    constexpr double moment = 0.05;
    if (signal == last_ && time - last_time_ < moment) return false;
    if (count_++ == 0) first_ = signal;
    last_ = signal;
    last_time_ = time;
    return true;
}

bool StopRequests::is_gentle() const { return count_ == 1 && (first_ == SIGINT || first_ == SIGTERM); }

}  // namespace udop::control
