#pragma once

#include <string>

#include "base/access.hpp"
#include "profiler/venue.hpp"
#include "toolchain/interrupt.hpp"

namespace udop {

/// A Slurm job that holds one node and does nothing, so that many trials wait in the queue only once.
/// It is cancelled when this goes out of scope, also on Ctrl-C.
class Reservation {
public:
    /// Returns once the job runs, however long that takes. Throws Error.
    Reservation(const SlurmSettings& slurm, const HostClaim& claim, const Progress& progress);
    ~Reservation();
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;

    [[nodiscard]] const std::string& job() const { return job_; }

private:
    /// The destructor runs even if the waiting throws, since this constructor has finished by then.
    explicit Reservation(std::string job) : job_(std::move(job)) {}

    DeferredInterrupt deferred_;
    std::string job_;
};

}  // namespace udop
