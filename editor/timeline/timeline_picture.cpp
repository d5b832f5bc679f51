#include "editor/timeline/timeline_picture.hpp"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr int timeline_margin = 10;
constexpr int indent = 20;
constexpr int widest_names = 220;
constexpr int least_parted_width = 4;
constexpr int least_named_span = 24;
constexpr int least_elided_width = 80;
constexpr double reach_of_pointer = 3;
// A lone short span must still be seen.
constexpr double least_strength = 0.55;

const char* prefix_of(Activity activity) {
    return activity == Activity::send ? "send " : activity == Activity::receive ? "receive " : "";
}

void write(QPainter& painter, const QRect& rect, const QString& text, const QColor& colour) {
    painter.setPen(colour);
    painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
}

/// Pale and hatched.
void paint_wait(QPainter& painter, const QRect& rect, const QColor& colour) {
    const int inset = rect.height() / 5;
    const QRect band = rect.adjusted(0, inset, 0, -inset);
    painter.fillRect(band, blend(colour, theme().canvas, 0.6));
    if (band.width() >= least_parted_width) painter.fillRect(band, QBrush(colour, Qt::BDiagPattern));
}

}  // namespace

TimelinePicture::TimelinePicture(std::shared_ptr<const Trace> trace, const QFont& font, bool with_waits)
    : trace_(std::move(trace)),
      font_(font),
      with_waits_(with_waits),
      lane_height_(QFontMetrics(font).height() + 4) {
    const QFontMetrics metrics(font);
    const auto add_row = [&](const TracedHost& host, const Track* track, std::size_t lanes) {
        rows_.push_back(
            {&host, track, rows_height(), rows_height() + static_cast<int>(lanes) * lane_height_});
    };
    for (const TracedHost& host : trace_->hosts) {
        add_row(host, nullptr, 1);
        for (const Track& track : host.tracks) {
            names_width_ = std::max(names_width_, metrics.horizontalAdvance(qt(track.name)));
            if (with_waits || !track.only_waits) add_row(host, &track, track.lanes.size());
        }
    }
    names_width_ = std::min(indent + names_width_ + timeline_margin + 2, widest_names);
}

QRect TimelinePicture::plot(const QSize& size) const {
    const int top = lane_height_ + 2;
    return {names_width_, top, std::max(size.width() - names_width_ - timeline_margin, 1),
            std::max(size.height() - top, 1)};
}

std::vector<TimelinePicture::Row>::const_iterator TimelinePicture::row_at(int y) const {
    return std::ranges::upper_bound(rows_, y, {}, &Row::bottom);
}

std::optional<TimelinePicture::Hit> TimelinePicture::hit_at(const QPoint& point,
                                                            const TimelineSight& sight) const {
    const QRect area = plot(sight.size);
    const int y = point.y() - area.top() + sight.scrolled;
    const auto row = row_at(y);
    if (point.y() < area.top() || row == rows_.end()) return std::nullopt;
    Hit hit{row->host, row->track, nullptr};
    if (row->track == nullptr || !area.contains(point)) return hit;
    const double pixel = sight.window.length() / area.width();
    hit.span = row->track->lanes[(y - row->top) / lane_height_].span_near(
        sight.window.from() + (point.x() + 0.5 - area.left()) * pixel, reach_of_pointer * pixel);
    if (hit.span != nullptr && hit.span->activity == Activity::wait && !with_waits_) hit.span = nullptr;
    return hit;
}

void TimelinePicture::paint(QPainter& painter, const TimelineSight& sight) const {
    const QRect area = plot(sight.size);
    painter.setFont(font_);
    painter.fillRect(QRect({}, sight.size), theme().canvas);
    paint_axis(painter, sight);
    painter.setClipRect(0, area.top(), sight.size.width(), area.height());
    const auto first = row_at(sight.scrolled);
    for (auto row = first; row != rows_.end() && row->top < sight.scrolled + area.height(); ++row) {
        const int top = area.top() + row->top - sight.scrolled;
        if (row->track != nullptr)
            paint_track(painter, *row->track, top, sight);
        else
            paint_heading(painter, *row->host, top, sight.size.width());
    }
    // The first host's heading stays on view, in the corner.
    painter.setClipping(false);
    if (first != rows_.end() && first->track != nullptr)
        write(painter, {timeline_margin, 0, names_width_ - timeline_margin - 2, area.top()},
              qt(first->host->name), theme().text);
}

void TimelinePicture::paint_axis(QPainter& painter, const TimelineSight& sight) const {
    const QRect area = plot(sight.size);
    const TimeWindow& window = sight.window;
    painter.fillRect(0, 0, sight.size.width(), area.top(), theme().surface);
    painter.fillRect(0, area.top() - 1, sight.size.width(), 1, theme().border);
    const QFontMetrics metrics(font_);
    const double room =
        metrics.horizontalAdvance(time_text(window.to(), window.length() / 100, window.to())) + 30;
    for (const Tick& tick : ticks_of(window, area.width() / room)) {
        const int x = area.left() + qRound((tick.time - window.from()) / window.length() * area.width());
        painter.fillRect(x, area.top(), 1, area.height(), blend(theme().grid, theme().border, 0.3));
        painter.fillRect(x, 4, 1, area.top() - 4, theme().border);
        const QRect label(x + 4, 0, metrics.horizontalAdvance(tick.label) + 2, area.top());
        if (label.right() < sight.size.width()) write(painter, label, tick.label, theme().faint_text);
    }
}

void TimelinePicture::paint_heading(QPainter& painter, const TracedHost& host, int top, int width) const {
    painter.fillRect(0, top, width, lane_height_, blend(theme().canvas, theme().border, 0.35));
    QFont bold = font_;
    bold.setBold(true);
    painter.setFont(bold);
    write(painter, {timeline_margin, top, width - timeline_margin, lane_height_}, qt(host.name),
          theme().text);
    painter.setFont(font_);
}

void TimelinePicture::paint_track(QPainter& painter, const Track& track, int top,
                                  const TimelineSight& sight) const {
    write(painter, {indent, top, names_width_ - indent - timeline_margin, lane_height_}, qt(track.name),
          track.only_waits ? theme().faint_text : theme().text);
    const QRect area = plot(sight.size);
    QRect line(area.left(), top + 1, area.width(), lane_height_ - 2);
    for (const Lane& lane : track.lanes) {
        for (const Bar& bar : lane.bars(sight.window.from(), sight.window.to(), area.width()))
            if (with_waits_ || bar.span->activity != Activity::wait)
                paint_bar(painter, bar, line, !sight.faded.empty() && sight.faded[bar.span->node]);
        line.translate(0, lane_height_);
    }
}

void TimelinePicture::paint_bar(QPainter& painter, const Bar& bar, const QRect& lane, bool is_faded) const {
    const int left = std::min(static_cast<int>(std::floor(bar.left)), lane.width() - 1);
    const int width = std::max(static_cast<int>(bar.right) - left, 1);
    // A line of the background parts a span from the next.
    const QRect rect = lane & QRect(lane.left() + left, lane.top(),
                                    width - (width >= least_parted_width ? 1 : 0), lane.height());
    const double strength = std::max(bar.filled, least_strength) * (is_faded ? 0.35 : 1);
    const QColor colour = blend(theme().canvas, series_colour(bar.span->node), strength);
    if (bar.span->activity == Activity::wait) return paint_wait(painter, rect, colour);
    painter.fillRect(rect, colour);
    if (rect.width() < least_named_span) return;
    const QRect room = rect.adjusted(4, 0, -2, 0);
    const QString name = prefix_of(bar.span->activity) + qt(trace_->nodes[bar.span->node].name);
    if (room.width() >= least_elided_width || painter.fontMetrics().horizontalAdvance(name) < room.width())
        write(painter, room, name, is_faded ? theme().faint_text : QColor(Qt::white));
}

}  // namespace udop::editor
