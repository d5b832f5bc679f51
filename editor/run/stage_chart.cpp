#include "editor/run/stage_chart.hpp"

#include <QPainter>
#include <QStyledItemDelegate>
#include <algorithm>
#include <map>

#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr int gap = 10;
constexpr int padding = 3;

QColor other_shade(const QColor& colour) { return blend(colour, theme().surface, 0.62); }
double other_seconds(const StageRecord& stage) { return std::max(stage.seconds - stage.kernel_seconds, 0.0); }

QString pattern_text(const StageRecord& stage) {
    return qt(stage.kernel) + " × " + QString::number(stage.workers.size());
}

QString rate_text(double gflops) {
    return (gflops < 100 ? QString::number(gflops, 'g', 3) : QString::number(gflops, 'f', 0)) + " GFLOPS";
}

/// Cuts a column off a line, and writes in it.
void write_left(QPainter& painter, QRect& line, int width, const QString& text, const QColor& colour) {
    painter.setPen(colour);
    painter.drawText(QRect(line.x(), line.y(), width, line.height()), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, width));
    line.setLeft(line.left() + width + gap);
}

void write_right(QPainter& painter, QRect& line, const char* widest, const QString& text,
                 const QColor& colour) {
    painter.setPen(colour);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, text);
    line.setRight(line.right() - painter.fontMetrics().horizontalAdvance(widest) - gap);
}

class Legend : public QWidget {
public:
    Legend() {
        setToolTip("Other time is spent outside the kernel: on halos, copies and waiting for neighbours.");
    }

    [[nodiscard]] QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance("kernelother") + 6 * gap, fontMetrics().height()};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        QRect line = rect();
        for (const auto& [name, colour] :
             {std::pair("kernel", theme().accent), {"other", other_shade(theme().accent)}}) {
            painter.fillRect(line.left(), line.center().y() - gap / 2 + 1, gap, gap, colour);
            line.setLeft(line.left() + gap + 4);
            write_left(painter, line, fontMetrics().horizontalAdvance(name) + 2, name, theme().faint_text);
        }
    }
};

}  // namespace

class StageChart::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(StageChart* chart) : QStyledItemDelegate(chart), chart_(*chart) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override {
        return {0, static_cast<int>(chart_.runs_.size()) * (option.fontMetrics.height() + 2) + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->save();
        chart_.paint_row(*painter, option, chart_.node_in(index.row()));
        painter->restore();
    }

private:
    const StageChart& chart_;
};

StageChart::StageChart(QWidget* parent) : QListWidget(parent) {
    setItemDelegate(new Delegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void StageChart::show_runs(std::vector<Series> runs) {
    clear();
    runs_ = std::move(runs);
    nodes_.clear();
    longest_ = 0;
    name_width_ = pattern_width_ = 0;
    has_rates_ = false;

    QFont bold = font();
    bold.setBold(true);
    const QFontMetrics bold_metrics(bold);
    std::map<std::string, double> ranks;  // Nodes that the first run lacks come last.
    for (const Series& run : runs_) {
        for (const auto& [name, stage] : run.record->stages) {
            if (ranks.emplace(name, &run == &runs_.front() ? stage.seconds : -1).second)
                nodes_.push_back(name);
            longest_ = std::max(longest_, stage.seconds);
            has_rates_ = has_rates_ || stage.gflops;
            name_width_ = std::max(name_width_, bold_metrics.horizontalAdvance(qt(name)) + 2);
            pattern_width_ =
                std::max(pattern_width_, fontMetrics().horizontalAdvance(pattern_text(stage)) + 2);
        }
    }
    std::ranges::stable_sort(nodes_, std::greater(), [&](const std::string& node) { return ranks.at(node); });
    for (const std::string& node : nodes_) (new QListWidgetItem(qt(node), this))->setToolTip(describe(node));
}

QString StageChart::describe(const std::string& node) const {
    QString text = "<p style='white-space: pre'><b>" + escaped(node) + "</b>";
    for (const Series& run : runs_) {
        const auto found = run.record->stages.find(node);
        if (found == run.record->stages.end()) continue;
        const StageRecord& stage = found->second;
        text += QString("<br>%1: %2 in %3 and %4 other, on %5, for %6")
                    .arg(run.name, duration_text(stage.kernel_seconds), escaped(stage.kernel),
                         duration_text(other_seconds(stage)), counted(std::ssize(stage.workers), "worker"),
                         counted(stage.firings, "token"));
    }
    return text;
}

void StageChart::paint_row(QPainter& painter, const QStyleOptionViewItem& option,
                           const std::string& node) const {
    if (option.state.testFlag(QStyle::State_Selected))
        painter.fillRect(option.rect, blend(theme().surface, theme().accent, 0.12));
    QRect line = option.rect.adjusted(gap, padding, -gap, 0);
    line.setHeight(option.fontMetrics.height() + 2);

    const bool is_bottleneck = node == runs_.front().record->bottleneck;
    QFont name_font = font();
    name_font.setBold(is_bottleneck);
    painter.setFont(name_font);
    write_left(painter, line, std::min(name_width_, line.width() / 4), qt(node),
               is_bottleneck ? theme().warning : theme().text);
    painter.setFont(font());
    if (runs_.size() > 1) {
        const int width = std::max(fontMetrics().horizontalAdvance(runs_[0].name),
                                   fontMetrics().horizontalAdvance(runs_[1].name));
        QRect second = line.translated(0, line.height());
        write_left(painter, second, width + 2, runs_[1].name, theme().faint_text);
        write_left(painter, line, width + 2, runs_[0].name, theme().faint_text);
    }

    QColor colour = is_bottleneck ? theme().warning : theme().accent;
    for (const Series& run : runs_) {
        if (const auto stage = run.record->stages.find(node); stage != run.record->stages.end())
            paint_stage(painter, line, stage->second, colour);
        line.translate(0, line.height());
        colour = theme().wire;
    }
}

void StageChart::paint_stage(QPainter& painter, QRect line, const StageRecord& stage,
                             const QColor& colour) const {
    write_left(painter, line, std::min(pattern_width_, line.width() / 4), pattern_text(stage),
               theme().faint_text);
    if (has_rates_)
        write_right(painter, line, "0.000 GFLOPS", stage.gflops ? rate_text(*stage.gflops) : "",
                    theme().faint_text);
    write_right(painter, line, "00.0 ms", duration_text(stage.seconds), theme().text);
    if (longest_ <= 0 || line.width() <= 0) return;

    const auto fill = [&](double seconds, const QColor& shade) {
        const int width = std::max(qRound(line.width() * seconds / longest_), 1);
        painter.fillRect(line.x(), line.y() + 2, width, line.height() - 4, shade);
    };
    fill(stage.seconds, other_shade(colour));
    fill(std::min(stage.kernel_seconds, stage.seconds), colour);
}

QWidget* make_chart_legend() { return new Legend; }

}  // namespace udop::editor
