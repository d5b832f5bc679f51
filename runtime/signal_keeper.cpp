#include "runtime/signal_keeper.hpp"

#include "runtime/activity.hpp"

namespace udop {
namespace {

struct sigaction our_arithmetic_action, their_arithmetic_action;

// PoCL 3 would skip a C kernel's division by zero too, and the run would go on with a wrong number.
void route_arithmetic_fault(int signal, siginfo_t* details, void* context) {
    if (Activity::of_this_thread().node.load(std::memory_order_relaxed) == nullptr)
        return their_arithmetic_action.sa_sigaction(signal, details, context);
    sigaction(signal, &our_arithmetic_action, nullptr);
    raise(signal);
}

void share_arithmetic_faults(const struct sigaction& ours, struct sigaction theirs) {
    if (ours.sa_sigaction != route_arithmetic_fault) our_arithmetic_action = ours;
    their_arithmetic_action = theirs;
    theirs.sa_sigaction = route_arithmetic_fault;
    sigaction(SIGFPE, &theirs, nullptr);
}

}  // namespace

SignalKeeper::SignalKeeper() {
    for (std::size_t index = 0; index < signals.size(); index++)
        sigaction(signals[index], nullptr, &actions_[index]);
}

SignalKeeper::~SignalKeeper() {
    for (std::size_t index = 0; index < signals.size(); index++) {
        struct sigaction now {};
        sigaction(signals[index], nullptr, &now);
        if (now.sa_sigaction == actions_[index].sa_sigaction) continue;
        if (signals[index] == SIGFPE && (now.sa_flags & SA_SIGINFO) != 0)
            share_arithmetic_faults(actions_[index], now);
        else
            sigaction(signals[index], &actions_[index], nullptr);
    }
}

}  // namespace udop
