#include "editor/run/value_scale.hpp"

#include <algorithm>
#include <cmath>

namespace udop::editor {

double round_step(double step) {
    const double decade = std::pow(10.0, std::floor(std::log10(step)));
    for (const double factor : {1, 2, 5})
        if (factor * decade >= step) return factor * decade;
    return 10 * decade;
}

bool ValueScale::can_show(double value) const { return std::isfinite(value) && (!logarithmic_ || value > 0); }

void ValueScale::include(double value) {
    if (!can_show(value)) return;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
}

double ValueScale::position(double value) const {
    // Halves, since the difference of two doubles may overflow.
    const auto place = [&](double number) { return logarithmic_ ? std::log10(number) : number / 2; };
    const double start = place(least_);
    const double span = place(most_) - start;
    return span > 0 ? (place(value) - start) / span : 0.5;
}

std::vector<double> ValueScale::ticks(int room) const {
    if (empty()) return {};
    if (least_ == most_) return {least_};
    room = std::max(room, 2);
    const bool by_decades = logarithmic_ && most_ >= 100 * least_;
    const double from = by_decades ? std::log10(least_) : least_;
    const double to = by_decades ? std::log10(most_) : most_;
    const double least_step = to / room - from / room;
    const double step = by_decades ? std::ceil(least_step) : round_step(least_step);

    std::vector<double> ticks;
    for (int count = 0; count <= room; count++) {
        const double tick = (std::ceil(from / step) + count) * step;
        if (tick >= from && tick <= to) ticks.push_back(by_decades ? std::pow(10.0, tick) : tick);
    }
    return ticks.size() < 2 ? std::vector{least_, most_} : ticks;
}

QString ValueScale::label(double value) const {
    const double narrowness = std::max(std::abs(least_), std::abs(most_)) / (most_ - least_);
    const double digits = least_ < most_ ? std::clamp(std::log10(narrowness) + 3, 4.0, 17.0) : 7;
    return QString::number(value == 0 ? 0.0 : value, 'g', static_cast<int>(digits));
}

}  // namespace udop::editor
