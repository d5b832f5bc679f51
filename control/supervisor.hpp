#pragma once

#include <string>
#include <vector>

namespace udop::control {

/// How a supervised process ended.
struct Ending {
    int status = 0;  ///< Its exit status, unless a signal ended it.
    int signal = 0;
    int stop_signal = 0;  ///< The first signal that asked us to stop, if any did.
};

enum class Child {
    program,  ///< Is killed if we are.
    launcher,  ///< Gets SIGTERM if we are killed, and for any stop signal, so that it can end its own children.
    debugger,  ///< Keeps Ctrl-C for itself.
};

/// Runs a command on our standard streams. It passes on SIGINT, SIGTERM, SIGHUP and SIGQUIT, and kills a child
/// that outlives them by five seconds. No descendant of the child survives the call. Those signals stay
/// blocked afterwards, so that the caller can finish. Throws Error if it cannot start the command.
Ending supervise(const std::vector<std::string>& words, Child kind);

}  // namespace udop::control
