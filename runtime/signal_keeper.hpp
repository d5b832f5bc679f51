#pragma once

#include <array>
#include <csignal>

namespace udop {

/// Stands round the start of a library that may take over the signals which we report, as PoCL and its LLVM do. It
/// gives them back when it ends. The library keeps the arithmetic faults of its own threads, since an OpenCL kernel
/// may divide by zero.
class SignalKeeper {
public:
    SignalKeeper();
    SignalKeeper(const SignalKeeper&) = delete;
    SignalKeeper& operator=(const SignalKeeper&) = delete;
    ~SignalKeeper();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGILL, SIGABRT, SIGFPE, SIGBUS, SIGSEGV};

    std::array<struct sigaction, signals.size()> actions_{};
};

}  // namespace udop
