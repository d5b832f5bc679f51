#pragma once

#include <atomic>
#include <deque>
#include <optional>

#include "base/host_protocol.hpp"
#include "runtime/demand.hpp"
#include "runtime/stopwatch.hpp"

namespace udop {

/// How far one lane of a gang has come on this host. Only that lane writes it, so nothing needs an order.
class alignas(64) Odometer {
public:
    void begin_firing() { store(working_, true); }
    void end_iteration(long iteration) {
        store(iterations_, iteration + 1);
        step();
    }
    void step() { store(steps_, load(steps_) + 1); }
    void end_firing() {
        store(working_, false);
        store(iterations_, 0L);
        store(firings_, load(firings_) + 1);
        step();
    }
    void end() { store(ended_, true); }

private:
    friend class Gauges;

    template <class Value>
    static void store(std::atomic<Value>& into, Value value) {
        into.store(value, std::memory_order_relaxed);
    }
    template <class Value>
    static Value load(const std::atomic<Value>& from) {
        return from.load(std::memory_order_relaxed);
    }

    std::atomic<long> firings_ = 0;
    std::atomic<long> iterations_ = 0;
    std::atomic<long> steps_ = 0;
    std::atomic<bool> working_ = false;
    std::atomic<bool> ended_ = false;
};

/// A host's odometers. Once all are added, one other thread may read them.
class Gauges {
public:
    Gauges(const Layout& layout, const DemandGraph& demand, int host)
        : layout_(layout), demand_(demand), host_(host) {}

    Odometer& add(int gang, int lane);
    /// For a gang of one lane that keeps step with another.
    void share(int gang, const Odometer& odometer) { gauges_.emplace_back(gang, 0, odometer); }

    Pulse pulse();
    /// A loop that all calls of the last so many seconds have found at work on one token.
    std::optional<std::string> long_loop(double seconds);

private:
    struct Gauge {
        Gauge(int gang_index, int lane_index, const Odometer& source)
            : odometer(source), gang(gang_index), lane(lane_index) {}

        const Odometer& odometer;
        int gang;
        int lane;
        Stopwatch since_idle;  // Restarted until the first token comes.
        long watched_firing = -1;
        Stopwatch on_watched_firing;
    };

    Meter meter_of(Gauge& gauge);

    const Layout& layout_;
    const DemandGraph& demand_;
    int host_;
    std::deque<Odometer> odometers_;
    std::deque<Gauge> gauges_;
    std::vector<std::optional<double>> expected_firings_;  // By gang. Empty until the first meter.
};

}  // namespace udop
