#pragma once

#include <QString>
#include <limits>
#include <vector>

namespace udop::editor {

/// Spreads a range of values over an axis or a colour bar.
class ValueScale {
public:
    explicit ValueScale(bool logarithmic = false) : logarithmic_(logarithmic) {}

    /// Not NaN or infinity, nor on a logarithmic scale anything but a positive number.
    [[nodiscard]] bool can_show(double value) const;
    /// Widens the range to hold the value, if it can be shown.
    void include(double value);

    [[nodiscard]] bool empty() const { return least_ > most_; }
    [[nodiscard]] double least() const { return least_; }
    [[nodiscard]] double most() const { return most_; }

    /// From 0 for the least to 1 for the most, and 0.5 if those are the same.
    [[nodiscard]] double position(double value) const;
    /// Round values within the range, at most about `room` of them.
    [[nodiscard]] std::vector<double> ticks(int room) const;
    /// With enough digits to tell it from the other ticks.
    [[nodiscard]] QString label(double value) const;

private:
    bool logarithmic_;
    double least_ = std::numeric_limits<double>::infinity();
    double most_ = -std::numeric_limits<double>::infinity();
};

/// The least of 1, 2, 5, 10, 20, … and their tenths that is at least `step`.
double round_step(double step);

}  // namespace udop::editor
