#pragma once

namespace udop {

/// While one of these exists, SIGINT, SIGTERM and SIGHUP only make `interrupted()` true, so that the stack
/// can unwind and clean up. When the last one goes, the signal takes its usual course.
class DeferredInterrupt {
public:
    DeferredInterrupt();
    ~DeferredInterrupt();
    DeferredInterrupt(const DeferredInterrupt&) = delete;
    DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
};

bool interrupted();

/// Has those signals write this text to standard error as they end the process. It must live as long as that.
void announce_interrupts(const char* text);

}  // namespace udop
