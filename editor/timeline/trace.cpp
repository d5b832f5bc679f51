#include "editor/timeline/trace.hpp"

#include <algorithm>
#include <cmath>

namespace udop::editor {
namespace {

constexpr std::size_t most_lanes = 4;
// Starts and durations are rounded apart, which can make a span seem to run into the next.
constexpr double rounding = 1;

}  // namespace

void Lane::append(const TraceSpan& span) {
    reach_.push_back(spans_.empty() ? span.end : std::max(end(), span.end));
    busy_before_.push_back(busy_before_.back() + (span.end - span.start));
    spans_.push_back(span);
}

std::size_t Lane::first_reaching(double time) const {
    return std::ranges::lower_bound(reach_, time) - reach_.begin();
}

std::vector<Bar> Lane::bars(double from, double to, int pixels) const {
    const double scale = pixels / (to - from);
    const auto x_of = [&](double time) { return std::clamp((time - from) * scale, -1.0, pixels + 1.0); };
    const auto is_wide = [&](std::size_t index) {
        return (spans_[index].end - spans_[index].start) * scale >= 1;
    };
    std::vector<Bar> bars;
    for (std::size_t first = first_reaching(from); first < spans_.size() && spans_[first].start <= to;) {
        const TraceSpan& span = spans_[first];
        if (is_wide(first)) {
            bars.push_back({x_of(span.start), x_of(span.end), &span});
            if (span.end >= to) break;
            first = std::max(first + 1, first_reaching(from + (std::floor(bars.back().right) + 1) / scale));
            continue;
        }
        const double column = std::floor(x_of(span.start));
        const auto later =
            std::ranges::lower_bound(spans_, from + (column + 1) / scale, {}, &TraceSpan::start);
        std::size_t end = std::max<std::size_t>(later - spans_.begin(), first + 1);
        if (is_wide(end - 1)) end--;
        const double busy = busy_before_[end] - busy_before_[first];
        const std::size_t after_middle =
            std::ranges::upper_bound(busy_before_, busy_before_[first] + busy / 2) - busy_before_.begin();
        bars.push_back(
            {column, column + 1, &spans_[std::min(after_middle, end) - 1], std::min(busy * scale, 1.0)});
        first = end;
    }
    return bars;
}

const TraceSpan* Lane::span_near(double time, double slack) const {
    const std::size_t next = first_reaching(time);
    const double ahead = next < spans_.size() ? spans_[next].start - time : HUGE_VAL;
    const double behind = next > 0 ? time - reach_[next - 1] : HUGE_VAL;
    if (std::min(ahead, behind) > slack) return nullptr;
    return &spans_[ahead <= behind ? next : first_reaching(reach_[next - 1])];
}

std::vector<Lane> arrange_in_lanes(std::vector<TraceSpan> spans) {
    std::ranges::sort(spans, {}, [](const TraceSpan& span) { return std::pair(span.start, -span.end); });
    std::vector<Lane> lanes;
    for (const TraceSpan& span : spans) {
        auto lane = std::ranges::find_if(
            lanes, [&](const Lane& candidate) { return candidate.end() <= span.start + rounding; });
        if (lane == lanes.end())
            lane = lanes.size() < most_lanes ? lanes.emplace(lane)
                                             : std::ranges::min_element(lanes, {}, &Lane::end);
        lane->append(span);
    }
    return lanes;
}

}  // namespace udop::editor
