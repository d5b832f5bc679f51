#include "editor/run/slice_views.hpp"

#include <QAbstractTableModel>
#include <QHeaderView>
#include <QImage>
#include <QMouseEvent>
#include <QPainter>
#include <QTableView>
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "editor/run/value_scale.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr long most_table_lines = 1'000'000;
constexpr long most_samples = 1 << 20;
constexpr int view_margin = 8;

/// A line is shown as a column.
class Numbers : public QAbstractTableModel {
public:
    Numbers(Slice slice, QObject* parent) : QAbstractTableModel(parent), slice_(std::move(slice)) {}

    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override {
        return static_cast<int>(
            std::min(slice_.is_line() ? slice_.columns() : slice_.rows(), most_table_lines));
    }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
        return static_cast<int>(std::min(slice_.is_line() ? 1 : slice_.columns(), most_table_lines));
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation /*side*/, int role) const override {
        if (role == Qt::TextAlignmentRole) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
        return role == Qt::DisplayRole ? QString::number(section) : QVariant();
    }
    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override {
        if (role == Qt::TextAlignmentRole) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
        if (role != Qt::DisplayRole) return {};
        return slice_.is_line() ? slice_.text(0, cell.row()) : slice_.text(cell.row(), cell.column());
    }

private:
    Slice slice_;
};

/// What the line plot and the heat map share: a sample of the slice, its scale, and the pointer.
class Plot : public QWidget {
protected:
    struct Cell {
        long row = 0;
        long column = 0;
    };

    Plot(Slice slice, bool logarithmic, QLabel& caption)
        : slice_(std::move(slice)), scale_(logarithmic), caption_(caption) {
        setMouseTracking(true);
    }

    /// Reads that many rows and columns, evenly spread.
    std::vector<double> sample(long rows, long columns) {
        std::vector<double> values;
        values.reserve(rows * columns);
        for (long row = 0; row < rows; row++)
            for (long column = 0; column < columns; column++)
                values.push_back(
                    slice_.number(row * slice_.rows() / rows, column * slice_.columns() / columns));
        for (const double value : values) scale_.include(value);

        const QString least = scale_.label(scale_.least());
        summary_ = scale_.empty()                    ? "Nothing to plot"
                   : scale_.least() == scale_.most() ? "Only " + least
                                                     : "From " + least + " to " + scale_.label(scale_.most());
        if (std::ssize(values) < slice_.rows() * slice_.columns())
            summary_ += QString(" in a sample of %L1 values").arg(values.size());
        const long not_finite =
            std::ranges::count_if(values, [](double value) { return !std::isfinite(value); });
        const long hidden =
            std::ranges::count_if(values, [&](double value) { return !scale_.can_show(value); });
        if (not_finite > 0) summary_ += QString("; %L1 NaN or infinite").arg(not_finite);
        if (hidden > not_finite) summary_ += QString("; %L1 not positive").arg(hidden - not_finite);
        caption_.setText(summary_);
        return values;
    }

    [[nodiscard]] virtual std::optional<Cell> cell_at(const QPointF& point) const = 0;
    [[nodiscard]] const std::optional<Cell>& pointed() const { return pointed_; }
    [[nodiscard]] const Slice& slice() const { return slice_; }
    [[nodiscard]] const ValueScale& scale() const { return scale_; }

    void mouseMoveEvent(QMouseEvent* event) override { point_at(cell_at(event->position())); }
    void leaveEvent(QEvent* /*event*/) override { point_at(std::nullopt); }

    /// The height between the top margin and the labels of the columns.
    [[nodiscard]] int plot_height() const {
        return std::max(height() - fontMetrics().height() - 2 * view_margin, 1);
    }
    [[nodiscard]] std::vector<double> ticks() const { return scale_.ticks(plot_height() / 22); }
    [[nodiscard]] int tick_width() const {
        int widest = 0;
        for (const double tick : ticks())
            widest = std::max(widest, fontMetrics().horizontalAdvance(scale_.label(tick)));
        return widest;
    }

    /// Round indices below `count`, at least `apart` pixels from each other over `pixels`.
    static std::vector<long> round_indices(long count, double pixels, double apart) {
        const long step = std::lround(round_step(std::max(static_cast<double>(count) * apart / pixels, 1.0)));
        std::vector<long> indices;
        for (long index = 0; index < count; index += step) indices.push_back(index);
        return indices;
    }

    template <class Position>
    void label_columns(QPainter& painter, const QRectF& area, Position x_of) const {
        const int apart =
            fontMetrics().horizontalAdvance(QString::number(slice_.columns())) + 3 * view_margin;
        for (const long column : round_indices(slice_.columns(), area.width(), apart))
            write(painter, {x_of(column), area.bottom() + 4}, Qt::AlignHCenter | Qt::AlignTop,
                  QString::number(column));
    }

    /// Puts the named side of the text at the anchor.
    static void write(QPainter& painter, const QPointF& anchor, Qt::Alignment side, const QString& text) {
        painter.setPen(theme().faint_text);
        painter.drawText(QRectF(anchor, anchor), side.toInt() | Qt::TextDontClip, text);
    }

private:
    void point_at(const std::optional<Cell>& cell) {
        pointed_ = cell;
        caption_.setText(cell ? slice_.reading(cell->row, cell->column) : summary_);
        update();
    }

    Slice slice_;
    ValueScale scale_;
    QLabel& caption_;
    QString summary_;
    std::optional<Cell> pointed_;
};

class LinePlot : public Plot {
public:
    LinePlot(const Slice& line, bool logarithmic, QLabel& caption) : Plot(line, logarithmic, caption) {
        const long count = std::min(line.columns(), most_samples);
        const std::vector<double> values = sample(1, count);
        // Of many values only each stretch's extremes are drawn, which keeps every spike.
        const long stretch = count / 2000 + 1;
        lines_.emplace_back();
        for (long first = 0; first < count; first += stretch) {
            ValueScale extremes(logarithmic);
            for (long index = first; index < std::min(first + stretch, count); index++)
                extremes.include(values[index]);
            if (extremes.empty()) {
                if (!lines_.back().isEmpty()) lines_.emplace_back();
                continue;
            }
            const double x = share_of_width(first * line.columns() / count);
            lines_.back() << QPointF(x, scale().position(extremes.most()));
            if (extremes.least() < extremes.most())
                lines_.back() << QPointF(x, scale().position(extremes.least()));
        }
    }

protected:
    [[nodiscard]] std::optional<Cell> cell_at(const QPointF& point) const override {
        const double share = std::clamp((point.x() - area().left()) / area().width(), 0.0, 1.0);
        return Cell{0, std::lround(share * static_cast<double>(slice().columns() - 1))};
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().surface);
        const QRectF box = area();
        const QTransform to_pixels(box.width(), 0, 0, view_margin - box.height(), box.left(),
                                   box.bottom() - view_margin / 2.0);
        for (const double tick : ticks()) {
            const double y = to_pixels.map(QPointF(0, scale().position(tick))).y();
            painter.setPen(blend(theme().surface, theme().border, 0.5));
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y));
            write(painter, {box.left() - view_margin, y}, Qt::AlignRight | Qt::AlignVCenter,
                  scale().label(tick));
        }
        label_columns(painter, box,
                      [&](long column) { return box.left() + share_of_width(column) * box.width(); });
        painter.setPen(theme().border);
        painter.drawPolyline(QPolygonF({box.topLeft(), box.bottomLeft(), box.bottomRight()}));

        painter.setRenderHint(QPainter::Antialiasing);
        // Wide pens are slow on a line that crosses itself thousands of times.
        painter.setPen(QPen(theme().accent, slice().columns() > 500 ? 0 : 1.6));
        painter.setBrush(theme().accent);
        for (const QPolygonF& line : lines_) {
            const QPolygonF points = to_pixels.map(line);
            painter.drawPolyline(points);
            if (points.size() == 1 || slice().columns() <= 60)
                for (const QPointF& point : points) painter.drawEllipse(point, 1.5, 1.5);
        }
        if (!pointed()) return;
        const double value = slice().number(0, pointed()->column);
        painter.setPen(QPen(theme().text, 1.5));
        painter.setBrush(theme().surface);
        if (scale().can_show(value))
            painter.drawEllipse(
                to_pixels.map(QPointF(share_of_width(pointed()->column), scale().position(value))), 4, 4);
    }

private:
    [[nodiscard]] double share_of_width(long column) const {
        return slice().columns() > 1
                   ? static_cast<double>(column) / static_cast<double>(slice().columns() - 1)
                   : 0.5;
    }
    [[nodiscard]] QRectF area() const {
        const int left = tick_width() + 2 * view_margin;
        return QRect(left, view_margin, std::max(width() - left - 3 * view_margin, 1), plot_height());
    }

    std::vector<QPolygonF> lines_;  // In the unit square. A value that cannot be shown leaves a break.
};

/// From dark blue through green to yellow. It grows lighter all the way, and so needs no colour vision.
QColor heat(double position) {
    constexpr std::array<QRgb, 6> stops{0x2a1158, 0x38498f, 0x277a92, 0x27a884, 0x84d04e, 0xfae82a};
    const double place = std::clamp(position, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blend(stops.at(below), stops.at(below + 1), place - static_cast<double>(below));
}

class HeatMap : public Plot {
public:
    HeatMap(const Slice& plane, bool logarithmic, QLabel& caption)
        : Plot(plane, logarithmic, caption),
          image_(static_cast<int>(std::min(plane.columns(), 1024L)),
                 static_cast<int>(std::min(plane.rows(), 1024L)), QImage::Format_ARGB32_Premultiplied) {
        std::array<QRgb, 256> colours{};
        for (int level = 0; level < 256; level++) colours.at(level) = heat(level / 255.0).rgb();
        auto* pixel = reinterpret_cast<QRgb*>(image_.bits());
        for (const double value : sample(image_.height(), image_.width()))
            *pixel++ = scale().can_show(value) ? colours.at(qRound(scale().position(value) * 255)) : 0;
    }

protected:
    [[nodiscard]] std::optional<Cell> cell_at(const QPointF& point) const override {
        const QRectF box = area();
        const QPointF inside = point - box.topLeft();
        if (inside.x() < 0 || inside.y() < 0 || inside.x() >= box.width() || inside.y() >= box.height())
            return std::nullopt;
        return Cell{static_cast<long>(inside.y() / box.height() * rows()),
                    static_cast<long>(inside.x() / box.width() * columns())};
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().surface);
        const QRectF box = area();
        painter.fillRect(box, QBrush(theme().faint_text, Qt::DiagCrossPattern));
        painter.drawImage(box, image_);
        const auto x_of = [&](long column) {
            return box.left() + (static_cast<double>(column) + 0.5) / columns() * box.width();
        };
        label_columns(painter, box, x_of);
        for (const long row : round_indices(slice().rows(), box.height(), 26)) {
            const double y = box.top() + (static_cast<double>(row) + 0.5) / rows() * box.height();
            write(painter, {box.left() - 5, y}, Qt::AlignRight | Qt::AlignVCenter, QString::number(row));
        }
        if (scale().empty()) return;

        const QRect bar(qRound(box.right()) + 2 * view_margin, view_margin, bar_width, plot_height());
        for (int y = 0; y < bar.height(); y++)
            painter.fillRect(bar.x(), bar.bottom() - y, bar_width, 1, heat(1.0 * y / bar.height()));
        for (const double tick : ticks()) {
            const QPointF at(bar.right() + 1, bar.bottom() - scale().position(tick) * (bar.height() - 1));
            write(painter, at + QPointF(6, 0), Qt::AlignLeft | Qt::AlignVCenter, scale().label(tick));
            painter.drawLine(at, at + QPointF(2, 0));
        }
    }

private:
    static constexpr int bar_width = 12;

    [[nodiscard]] double rows() const { return static_cast<double>(slice().rows()); }
    [[nodiscard]] double columns() const { return static_cast<double>(slice().columns()); }

    /// Cells are square, unless that would leave a sliver.
    [[nodiscard]] QRectF area() const {
        const int left = fontMetrics().horizontalAdvance(QString::number(slice().rows())) + 2 * view_margin;
        const QSizeF room(std::max(width() - left - bar_width - tick_width() - 4 * view_margin, 1),
                          plot_height());
        const QSizeF fitted = QSizeF(columns(), rows()).scaled(room, Qt::KeepAspectRatio);
        const QSize size = fitted.expandedTo({100, 100}).boundedTo(room).toSize();
        return QRect({left + qRound(room.width() - size.width()) / 2,
                      view_margin + (plot_height() - size.height()) / 2},
                     size);
    }

    QImage image_;
};

}  // namespace

QWidget* make_number_table(const Slice& slice, QLabel& caption) {
    auto* table = new QTableView;
    table->setFont(code_font());
    table->setWordWrap(false);
    int widest = table->fontMetrics().horizontalAdvance(QString::number(slice.columns()));
    const long count = slice.rows() * slice.columns();
    for (long index = 0; index < count; index += count / 500 + 1) {
        const QString text = slice.text(index / slice.columns(), index % slice.columns());
        widest = std::max(widest, table->fontMetrics().horizontalAdvance(text + "00"));
    }
    table->horizontalHeader()->setDefaultSectionSize(widest + 2 * view_margin);
    table->horizontalHeader()->setHidden(slice.is_line());
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + view_margin);
    table->setModel(new Numbers(slice, table));
    const bool is_cut = std::max(slice.rows(), slice.columns()) > most_table_lines;
    caption.setText(is_cut ? QString("Only the first %L1 along each axis").arg(most_table_lines) : "");
    return table;
}

QWidget* make_line_plot(const Slice& slice, bool logarithmic, QLabel& caption) {
    return new LinePlot(slice, logarithmic, caption);
}

QWidget* make_heat_map(const Slice& slice, bool logarithmic, QLabel& caption) {
    return new HeatMap(slice, logarithmic, caption);
}

}  // namespace udop::editor
