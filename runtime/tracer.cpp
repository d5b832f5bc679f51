#include "runtime/tracer.hpp"

#include <algorithm>

namespace udop {
namespace {

constexpr long most_spans = 1'000'000;

double seconds_between(Tracer::Clock::time_point from, Tracer::Clock::time_point to) {
    return std::chrono::duration<double>(to - from).count();
}

}  // namespace

void Tracer::Track::add(TraceSpan span, Clock::time_point begin, double seconds) {
    if (tracer_.spans_.fetch_add(1, std::memory_order_relaxed) >= most_spans) return;
    span.begin = seconds_between(tracer_.origin_, begin);
    span.seconds = seconds;
    const std::scoped_lock lock(mutex_);
    spans_.push_back(span);
}

Tracer::Track& Tracer::track(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    return tracks_.try_emplace(name, *this).first->second;
}

HostTrace Tracer::snapshot() {
    HostTrace trace{
        .origin_nanoseconds = std::chrono::nanoseconds(origin_by_calendar_.time_since_epoch()).count(),
        .dropped_spans = std::max(spans_ - most_spans, 0L)};
    const std::scoped_lock lock(mutex_);
    for (auto& [name, track] : tracks_) {
        const std::scoped_lock track_lock(track.mutex_);
        if (!track.spans_.empty()) trace.tracks.push_back({name, track.spans_});
    }
    // "core 2" comes before "core 10".
    std::ranges::stable_sort(trace.tracks, {}, [](const TraceTrack& track) {
        const TraceSpan::Kind kind = std::min(track.spans.front().kind, TraceSpan::Kind::send);
        return std::pair(kind, kind == TraceSpan::Kind::kernel ? track.name.size() : 0);
    });
    for (TraceTrack& track : trace.tracks) std::ranges::stable_sort(track.spans, {}, &TraceSpan::begin);
    return trace;
}

void TracedWait::record() const {
    constexpr double shortest_seconds = 10e-6;
    const double seconds = seconds_between(begin_, Tracer::Clock::now());
    if (seconds < shortest_seconds) return;
    track_->add({.kind = TraceSpan::Kind::wait, .node = node_, .firing = firing_, .iteration = iteration_},
                begin_, seconds);
}

}  // namespace udop
