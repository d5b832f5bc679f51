#include "editor/timeline/timeline_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>

#include "editor/style/legend.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"
#include "editor/timeline/timeline_view.hpp"
#include "editor/timeline/trace_reader.hpp"

namespace udop::editor {
namespace {

constexpr std::ptrdiff_t most_in_legend = 2000;

QPushButton* make_button(const char* name, const QString& text) {
    auto* const button = new QPushButton(text);
    button->setObjectName(name);
    button->setStyleSheet("padding: 1px 10px");
    return button;
}

}  // namespace

TimelinePanel::TimelinePanel(QAction& tracing, QAction& opening, QWidget* parent) : QWidget(parent) {
    message_ = make_paragraph({}, "faint");
    message_->setObjectName("timeline_message");
    message_->setAlignment(Qt::AlignCenter);
    pages_ = new QStackedWidget;
    pages_->addWidget(message_);
    pages_->addWidget(make_body());
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(make_heading(tracing, opening));
    layout->addWidget(pages_, 1);
    show_message("Tick “Trace runs” and run, to see what each core, GPU and link does when.");
}

QLayout* TimelinePanel::make_heading(QAction& tracing, QAction& opening) {
    name_ = make_label({});
    name_->setMaximumWidth(240);
    summary_ = make_label({}, "faint");
    summary_->setObjectName("timeline_summary");
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    waits_ = new QCheckBox("Show waits");
    waits_->setObjectName("waits");
    waits_->setChecked(true);
    connect(waits_, &QCheckBox::toggled, view_, &TimelineView::show_waits);
    auto* const traces = new QCheckBox("Trace runs");
    traces->setChecked(tracing.isChecked());
    connect(traces, &QCheckBox::toggled, &tracing, &QAction::setChecked);
    connect(&tracing, &QAction::toggled, traces, &QCheckBox::setChecked);
    fit_ = make_button("fit_timeline", "Fit");
    fit_->setToolTip("Show the whole run  (0)");
    connect(fit_, &QPushButton::clicked, view_, &TimelineView::fit);
    QPushButton* const open = make_button("open_trace", "Open…");
    connect(open, &QPushButton::clicked, &opening, &QAction::trigger);

    auto* const heading = new QHBoxLayout;
    heading->setContentsMargins(10, 4, 10, 4);
    heading->setSpacing(10);
    heading->addWidget(name_);
    heading->addWidget(summary_, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{waits_, traces, fit_, open})
        heading->addWidget(widget);
    return heading;
}

QWidget* TimelinePanel::make_body() {
    view_ = new TimelineView;
    legend_ = make_legend(170);
    legend_->setObjectName("timeline_legend");
    connect(view_, &TimelineView::node_clicked, this, &TimelinePanel::choose);
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(legend_, signal, this, [this](const QModelIndex& index) { choose(index.row()); });
    auto* const body = new QWidget;
    auto* const row = new QHBoxLayout(body);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(view_, 1);
    row->addWidget(legend_);
    return body;
}

void TimelinePanel::load(const std::filesystem::path& file, const QString& title) {
    title_ = title;
    name_->setToolTip("<qt>" + escaped(file.native()));
    show_message("Reading…");
    reader_ = std::jthread([this, file](const std::stop_token& stop) { read(stop, file); });
}

/// On the reader's thread.
void TimelinePanel::read(const std::stop_token& stop, const std::filesystem::path& file) {
    const auto post = [&](std::function<void()> step) {
        const auto unless_replaced = [stop, step = std::move(step)] {
            if (!stop.stop_requested()) step();
        };
        QMetaObject::invokeMethod(this, unless_replaced, Qt::QueuedConnection);
    };
    try {
        std::optional<Trace> trace = read_trace(file, [&](double share) {
            post([this, share] { message_->setText(QString("Reading… %1%").arg(qRound(share * 100))); });
            return !stop.stop_requested();
        });
        if (trace)
            post([this, whole = std::make_shared<const Trace>(std::move(*trace))] { show_trace(whole); });
    } catch (const std::bad_alloc&) {
        post([this] { show_message("This trace is too large for this machine's memory."); });
    } catch (const std::runtime_error& error) {
        post([this, text = qt(file.filename()) + " cannot be shown as a trace: " + error.what()] {
            show_message(text);
        });
    }
    post([this] { reader_.join(); });
}

void TimelinePanel::show_message(const QString& text) {
    trace_ = std::make_shared<const Trace>();
    view_->set_trace(trace_);
    legend_->clear();
    name_->clear();
    summary_->clear();
    message_->setText(text);
    pages_->setCurrentIndex(0);
    waits_->hide();
    fit_->hide();
}

void TimelinePanel::show_trace(std::shared_ptr<const Trace> trace) {
    trace_ = std::move(trace);
    view_->set_trace(trace_);
    name_->setText(title_);
    summary_->setText(
        QString("%1%2 on %3, %4")
            .arg(trace_->is_cut_short ? "The file is cut short: " : "", duration_text(trace_->length * 1e-6),
                 grouped(std::ssize(trace_->hosts), "host"), grouped(trace_->span_count, "span")));
    pages_->setCurrentIndex(1);
    waits_->show();
    fit_->show();
    show_legend();
    highlight(std::string(highlighted_));
}

void TimelinePanel::mark_as_earlier() {
    title_ = "An earlier run";
    if (!name_->text().isEmpty()) name_->setText(title_);
}

void TimelinePanel::show_legend() {
    for (int node = 0; node < std::min(std::ssize(trace_->nodes), most_in_legend); node++) {
        const auto& [name, kernel_time] = trace_->nodes[node];
        QPixmap swatch(12, 12);
        swatch.fill(series_colour(node));
        const QString time = duration_text(kernel_time * 1e-6);
        QTreeWidgetItem* const item = add_to_legend(*legend_, swatch, qt(name), time);
        for (const int column : {0, 1})
            item->setToolTip(column,
                             "<qt>" + escaped(name) + ": " + time + " in its kernel, on all its workers");
    }
}

void TimelinePanel::highlight(const std::string& full_node_name) {
    highlighted_ = full_node_name;
    const std::string prefix = highlighted_ + '.';
    std::vector<bool> faded;
    for (const TracedNode& node : trace_->nodes)
        faded.push_back(highlighted_.empty() ||
                        (node.name != highlighted_ && !node.name.starts_with(prefix)));
    for (int node = 0; node < legend_->topLevelItemCount(); node++)
        legend_->topLevelItem(node)->setSelected(!faded[node]);
    if (std::ranges::find(faded, false) == faded.end()) faded.clear();
    view_->fade(std::move(faded));
}

void TimelinePanel::choose(int node) {
    if (node < 0) return highlight({});
    const std::string name = trace_->nodes.at(node).name;
    QWidget* const focused = focusWidget();
    Q_EMIT node_chosen(name);
    highlight(name);                              // Also if the graph has no such node.
    if (focused != nullptr) focused->setFocus();  // The keys go on working here, and not on the canvas.
}

}  // namespace udop::editor
