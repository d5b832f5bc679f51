#pragma once

#include <QString>
#include <vector>

namespace udop::editor {

/// The part of a trace that is on view, in microseconds. It stays inside the trace.
class TimeWindow {
public:
    explicit TimeWindow(double whole = 0);

    [[nodiscard]] double whole() const { return whole_; }
    [[nodiscard]] double from() const { return from_; }
    [[nodiscard]] double length() const { return length_; }
    [[nodiscard]] double to() const { return from_ + length_; }

    void show(double from, double length);
    /// What is `share` of the way across stays there.
    void zoom(double factor, double share);
    /// By a share of its length.
    void pan(double share) { show(from_ + share * length_, length_); }

private:
    double whole_;
    double from_ = 0;
    double length_;
};

struct Tick {
    double time = 0;
    QString label;
};

/// At round times, and at most about `most` of them.
std::vector<Tick> ticks_of(const TimeWindow& window, double most);
/// "1.2503 s": with the digits that tell times `resolution` apart, in the unit that suits `largest`.
QString time_text(double time, double resolution, double largest);

}  // namespace udop::editor
