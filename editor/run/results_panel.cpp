#include "editor/run/results_panel.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QSignalBlocker>
#include <QSplitter>
#include <QStyledItemDelegate>

#include "editor/run/stage_chart.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr std::size_t most_runs = 10;
constexpr int time_role = Qt::UserRole;
constexpr int label_role = Qt::UserRole + 1;

/// A run's name and time, above what sets it apart.
class RunDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& index) const override {
        return {0, (index.data(label_role).toString().isEmpty() ? 1 : 2) * option.fontMetrics.height() + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, blend(theme().surface, theme().accent, 0.22));
        const QRect area = option.rect.adjusted(10, 5, -10, -5);
        painter->setPen(theme().text);
        painter->drawText(area, Qt::AlignTop, index.data().toString());
        painter->drawText(area, Qt::AlignTop | Qt::AlignRight, index.data(time_role).toString());
        painter->setPen(theme().faint_text);
        painter->drawText(
            area, Qt::AlignBottom | Qt::TextSingleLine,
            option.fontMetrics.elidedText(index.data(label_role).toString(), Qt::ElideRight, area.width()));
    }
};

QStringList first_few(const std::vector<std::string>& facts) {
    constexpr long most = 12;
    QStringList shown;
    for (const std::string& fact : facts)
        if (shown.size() < most) shown << qt(fact);
    if (std::ssize(facts) > most) shown << QString("and %1 more").arg(std::ssize(facts) - most);
    return shown;
}

QString ratio_text(double seconds, double other_seconds) {
    if (seconds <= 0 || other_seconds <= 0) return {};
    const bool is_faster = seconds <= other_seconds;
    return QString("%1× %2")
        .arg(is_faster ? other_seconds / seconds : seconds / other_seconds, 0, 'f', 2)
        .arg(is_faster ? "faster" : "slower");
}

}  // namespace

ResultsPanel::ResultsPanel(Runner& runner, QWidget* parent) : QStackedWidget(parent) {
    QLabel* hint = make_paragraph("Run the application to see where its time goes.", "faint");
    hint->setAlignment(Qt::AlignCenter);
    addWidget(hint);
    addWidget(make_content());

    connect(&runner, &Runner::finished, this, [this](const Outcome& outcome) {
        if (outcome.record && outcome.record->seconds) add_run(*outcome.record);
    });
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row < 0) return;
        offer_comparisons(comparison_->currentText());
        Q_EMIT run_chosen(runs_.at(row).record);
    });
    connect(comparison_, &QComboBox::currentIndexChanged, this, &ResultsPanel::show_chart);
    const auto choose_node = [this](QListWidgetItem* item) {
        Q_EMIT node_chosen(item->text().toStdString());
    };
    connect(chart_, &QListWidget::itemClicked, this, choose_node);
    connect(chart_, &QListWidget::itemActivated, this, choose_node);
}

QWidget* ResultsPanel::make_content() {
    list_ = new QListWidget;
    list_->setObjectName("runs");
    list_->setItemDelegate(new RunDelegate(list_));
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    summary_ = make_label("");
    summary_->setObjectName("summary");
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    comparison_ = new QComboBox;
    comparison_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    comparison_->setToolTip("Show another run's bars beside this one's");
    chart_ = new StageChart;
    chart_->setObjectName("stages");

    auto* header = new QHBoxLayout;
    header->setContentsMargins(10, 4, 8, 4);
    header->setSpacing(6);
    header->addWidget(summary_, 1);
    header->addWidget(make_chart_legend());
    header->addWidget(comparison_);
    auto* right = new QWidget;
    auto* column = new QVBoxLayout(right);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(chart_, 1);

    auto* splitter = new QSplitter;
    splitter->addWidget(list_);
    splitter->addWidget(right);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({210, 690});
    splitter->setChildrenCollapsible(false);
    return splitter;
}

void ResultsPanel::add_run(const RunRecord& record) {
    chart_->show_runs({});
    runs_.push_front({QString("Run %1").arg(++count_), record});
    if (runs_.size() > most_runs) runs_.pop_back();
    list_runs();
    offer_comparisons(runs_.size() > 1 ? "Against " + runs_[1].name : "");
    setCurrentIndex(1);
}

void ResultsPanel::list_runs() {
    std::vector<const RunRecord*> records;
    for (const Run& run : runs_) records.push_back(&run.record);
    const std::vector<std::vector<std::string>> labels = differences(records);

    const QSignalBlocker quiet(list_);
    list_->clear();
    for (std::size_t index = 0; index < runs_.size(); index++) {
        const QStringList facts = first_few(labels[index]);
        auto* item = new QListWidgetItem(runs_[index].name, list_);
        item->setData(time_role, duration_text(*runs_[index].record.seconds));
        item->setData(label_role, facts.join(", "));
        if (!facts.isEmpty())
            item->setToolTip("<p style='white-space: pre'>" + facts.join('\n').toHtmlEscaped());
    }
    list_->setCurrentRow(0);
}

void ResultsPanel::offer_comparisons(const QString& preferred) {
    const QSignalBlocker quiet(comparison_);
    comparison_->clear();
    comparison_->addItem("No comparison");
    for (int index = 0; index < std::ssize(runs_); index++)
        if (index != list_->currentRow()) comparison_->addItem("Against " + runs_[index].name, index);
    comparison_->setCurrentText(preferred);
    comparison_->setEnabled(runs_.size() > 1);
    show_chart();
}

void ResultsPanel::show_chart() {
    if (list_->currentRow() < 0) return;
    const Run& run = runs_.at(list_->currentRow());
    std::vector<StageChart::Series> series{{run.name, &run.record}};
    QString summary = duration_text(*run.record.seconds) + " in all";
    if (const QVariant index = comparison_->currentData(); index.isValid()) {
        const Run& other = runs_.at(index.toInt());
        series.push_back({other.name, &other.record});
        summary += ", " + ratio_text(*run.record.seconds, *other.record.seconds);
    }
    if (!run.record.bottleneck.empty()) summary += ". Bottleneck: " + qt(run.record.bottleneck);
    summary_->setText(summary);
    chart_->show_runs(std::move(series));
}

}  // namespace udop::editor
