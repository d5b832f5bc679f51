#pragma once

#include <array>
#include <vector>

// Reading the clock takes longer than a cheap kernel does, so only some of its firings are timed.
namespace udop {

/// Decides when a core may time firings, which is to take a small part of its time. So every slow firing is timed,
/// as are all that follow a long wait in a kernel, and the first thousand or so.
class ClockBudget {
public:
    [[nodiscard]] bool can_afford_timing() const { return balance_ > 0; }
    /// Pays for timing a firing. Gives its seconds without the clock's own.
    double pay_for(double measured_seconds);
    void add_untimed(double seconds);
    [[nodiscard]] double untimed_seconds() const { return untimed_seconds_; }

private:
    static double measure_reading();

    double reading_seconds_ = measure_reading();
    double balance_ = 200e-6;
    double untimed_seconds_ = 0;
};

/// One node's timed firings.
class TimeSheet {
public:
    void add(double seconds);
    /// In a trial, each firing is kept.
    void add_sample(double seconds);

    [[nodiscard]] double seconds() const;
    [[nodiscard]] const std::vector<double>& samples() const { return samples_; }
    /// What those of so many firings that were not timed are likely to have taken.
    [[nodiscard]] double estimate_untimed(long firings) const;

private:
    // Firings go to these in turn. The median one is not misled by a cold start or an interrupt.
    std::array<double, 7> columns_{};
    long timed_ = 0;
    std::vector<double> samples_;
};

}  // namespace udop
