#include "editor/timeline/time_axis.hpp"

#include <algorithm>
#include <cmath>
#include "editor/run/value_scale.hpp"

namespace udop::editor {
namespace {

constexpr double shortest_window = 0.1;
// Further in, a double no longer tells one pixel's time from the next.
constexpr double deepest_zoom = 1e11;

}  // namespace

TimeWindow::TimeWindow(double whole) : whole_(std::max(whole, shortest_window)), length_(whole_) {}

void TimeWindow::show(double from, double length) {
    length_ = std::clamp(length, std::max(shortest_window, whole_ / deepest_zoom), whole_);
    from_ = std::clamp(from, 0.0, whole_ - length_);
}

void TimeWindow::zoom(double factor, double share) {
    const double anchor = from_ + share * length_;
    show(from_, length_ / factor);
    show(anchor - share * length_, length_);
}

std::vector<Tick> ticks_of(const TimeWindow& window, double most) {
    const double step = round_step(window.length() / std::max(most, 1.0));
    std::vector<Tick> ticks;
    for (long count = std::lround(std::ceil(window.from() / step));; count++) {
        const double time = static_cast<double>(count) * step;
        if (time > window.to()) return ticks;
        ticks.push_back({time, time_text(time, step, window.to())});
    }
}

QString time_text(double time, double resolution, double largest) {
    const auto [unit, name] = largest >= 1e6   ? std::pair(1e6, "s")
                              : largest >= 1e3 ? std::pair(1e3, "ms")
                                               : std::pair(1.0, "µs");
    const int decimals = std::max(static_cast<int>(std::ceil(std::log10(unit / resolution) - 1e-9)), 0);
    return QString::number(time / unit, 'f', decimals) + ' ' + name;
}

}  // namespace udop::editor
