#include "runtime/time_sheet.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/stopwatch.hpp"

namespace udop {
namespace {

constexpr double share_for_timing = 0.01;
constexpr double readings_for_a_firing = 5;  // Up to four, and the slower way of calling.
constexpr double shortest_call_seconds = 1e-9;

}  // namespace

double ClockBudget::measure_reading() {
    constexpr int tries = 31;
    std::array<double, tries> seconds{};
    for (double& each : seconds) each = Stopwatch().seconds();
    std::ranges::sort(seconds);
    return seconds[tries / 2];
}

double ClockBudget::pay_for(double measured_seconds) {
    const double seconds = std::max(measured_seconds - reading_seconds_, shortest_call_seconds);
    balance_ += share_for_timing * seconds - readings_for_a_firing * reading_seconds_;
    return seconds;
}

void ClockBudget::add_untimed(double seconds) {
    untimed_seconds_ += seconds;
    balance_ += share_for_timing * seconds;
}

void TimeSheet::add(double seconds) { columns_[timed_++ % std::ssize(columns_)] += seconds; }

void TimeSheet::add_sample(double seconds) {
    add(seconds);
    // A trial has too few samples to tell so short a call from the clock's own steps.
    constexpr double clock_step_seconds = 25e-9;
    samples_.push_back(seconds > clock_step_seconds ? seconds : shortest_call_seconds);
}

double TimeSheet::seconds() const { return std::accumulate(columns_.begin(), columns_.end(), 0.0); }

double TimeSheet::estimate_untimed(long firings) const {
    auto sorted = columns_;
    std::ranges::sort(sorted);
    const double typical = sorted[sorted.size() / 2] * static_cast<double>(sorted.size()) /
                           static_cast<double>(std::max(timed_, 1L));
    return std::max(typical, shortest_call_seconds) * static_cast<double>(std::max(firings - timed_, 0L));
}

}  // namespace udop
