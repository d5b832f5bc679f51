#include "control/progress.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "control/words.hpp"

namespace udop::control {
namespace {

std::optional<double> seconds_left(const Meter& meter) {
    if (!meter.total || *meter.total <= 0 || meter.done <= 0) return std::nullopt;
    return meter.seconds * std::max(*meter.total - meter.done, 0.0) / meter.done;
}

}  // namespace

std::string clock_text(double seconds) {
    const long whole = std::lround(std::min(seconds, 1e12));
    const auto two_digits = [](long number) { return (number < 10 ? ":0" : ":") + std::to_string(number); };
    if (whole < 3600) return std::to_string(whole / 60) + two_digits(whole % 60);
    return std::to_string(whole / 3600) + two_digits(whole / 60 % 60) + two_digits(whole % 60);
}

std::string progress_line(const std::vector<Pulse>& pulses, double seconds) {
    const auto rank = [](const Meter& meter) {
        return std::tuple(seconds_left(meter), meter.iteration, meter.done);
    };
    const Meter* slowest = nullptr;
    for (const Pulse& pulse : pulses)
        for (const Meter& meter : pulse.meters)
            if (!meter.has_ended && (slowest == nullptr || rank(meter) > rank(*slowest))) slowest = &meter;
    std::string elapsed = clock_text(seconds) + " elapsed";
    if (slowest == nullptr) return elapsed;

    const std::optional<double> left = seconds_left(*slowest);
    Words parts{
        left ? std::to_string(std::min(static_cast<long>(100 * slowest->done / *slowest->total), 100L)) + "%"
             : counted(static_cast<long>(slowest->done), "token")};
    if (slowest->iteration > 0) parts.push_back("iteration " + std::to_string(slowest->iteration));
    parts.push_back(elapsed);
    if (left) parts.push_back(clock_text(std::ceil(*left)) + " left");
    return slowest->name + ": " + join(parts, ", ");
}

}  // namespace udop::control
