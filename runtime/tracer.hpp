#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "base/host_protocol.hpp"

namespace udop {

/// Collects one host's timeline. Any thread may use it.
class Tracer {
public:
    using Clock = std::chrono::steady_clock;

    class Track {
    public:
        explicit Track(Tracer& tracer) : tracer_(tracer) {}
        /// Fills in the span's times.
        void add(TraceSpan span, Clock::time_point begin, double seconds);

    private:
        friend Tracer;
        Tracer& tracer_;
        std::mutex mutex_;
        std::vector<TraceSpan> spans_;
    };

    /// Tracks are made on first use, and stay where they are.
    Track& track(const std::string& name);
    HostTrace snapshot();

private:
    const Clock::time_point origin_ = Clock::now();
    const std::chrono::system_clock::time_point origin_by_calendar_ = std::chrono::system_clock::now();
    std::atomic<long> spans_ = 0;
    std::mutex mutex_;
    std::map<std::string, Track> tracks_;
};

/// Null where there is no tracer.
inline Tracer::Track* track_of(Tracer* tracer, const std::string& name) {
    return tracer != nullptr ? &tracer->track(name) : nullptr;
}

/// Records its own lifetime as a node's wait, unless that is too short to be one or there is no track.
class TracedWait {
public:
    TracedWait(Tracer::Track* track, int node, long firing, long iteration = 0)
        : track_(track), node_(node), firing_(firing), iteration_(iteration) {
        if (track_ != nullptr) begin_ = Tracer::Clock::now();
    }
    TracedWait(const TracedWait&) = delete;
    TracedWait& operator=(const TracedWait&) = delete;
    ~TracedWait() {
        if (track_ != nullptr) record();
    }

private:
    void record() const;

    Tracer::Track* track_;
    int node_;
    long firing_;
    long iteration_;
    Tracer::Clock::time_point begin_;
};

}  // namespace udop
