#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A run's timeline. Times are microseconds from its first span.
namespace udop::editor {

enum class Activity : std::uint8_t { kernel, wait, send, receive };

struct TraceSpan {
    double start = 0;
    double end = 0;
    std::size_t details = 0;  ///< Where its text starts in `Trace::details`.
    int node = 0;             ///< In `Trace::nodes`.
    Activity activity = Activity::kernel;
};

/// What is drawn for one span, or for all that are too short to tell apart in one pixel.
struct Bar {
    double left = 0;  ///< In pixels.
    double right = 0;
    const TraceSpan* span = nullptr;  ///< Of several, the one in the middle of their time.
    double filled = 1;                ///< The share of the bar that its spans take up.
};

/// Spans that are drawn in one line. The cost of a look depends on its pixels, and not on the spans in it.
class Lane {
public:
    /// Spans come in the order of their starts.
    void append(const TraceSpan& span);

    [[nodiscard]] const std::vector<TraceSpan>& spans() const { return spans_; }
    [[nodiscard]] double end() const { return reach_.back(); }
    /// At most two for each pixel.
    [[nodiscard]] std::vector<Bar> bars(double from, double to, int pixels) const;
    /// The span at that time, or else the nearest within `slack`, or else null.
    [[nodiscard]] const TraceSpan* span_near(double time, double slack) const;

private:
    [[nodiscard]] std::size_t first_reaching(double time) const;

    std::vector<TraceSpan> spans_;
    std::vector<double> reach_;           // The latest end up to each span.
    std::vector<double> busy_before_{0};  // The sum of the durations before each.
};

/// Spans that overlap go into lanes of their own, up to a few.
std::vector<Lane> arrange_in_lanes(std::vector<TraceSpan> spans);

struct Track {
    std::string name;
    std::vector<Lane> lanes;
    bool only_waits = false;
};

struct TracedHost {
    std::string name;
    std::vector<Track> tracks;
};

struct TracedNode {
    std::string name;
    double kernel_time = 0;  ///< Of all its workers.
};

struct Trace {
    std::vector<TracedHost> hosts;
    std::vector<TracedNode> nodes;  ///< Sorted by name.
    std::string details;            ///< Each span's, ended by a zero byte: "firing 3, iteration 7".
    double length = 0;
    long span_count = 0;
    bool is_cut_short = false;  ///< The file ends in the middle of its events.

    [[nodiscard]] std::string_view details_of(const TraceSpan& span) const { return &details[span.details]; }
};

}  // namespace udop::editor
