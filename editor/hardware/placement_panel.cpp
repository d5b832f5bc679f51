#include "editor/hardware/placement_panel.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QEvent>
#include <QPainter>
#include <algorithm>

#include "editor/style/legend.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr std::size_t most_cards_unfolded = 128;
constexpr int legend_width = 210;

QPixmap swatch(const std::vector<QColor>& colours, bool is_gpu = false) {
    QPixmap picture(48, 48);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    paint_seat(painter, picture.rect().adjusted(4, 4, -4, -4), colours, is_gpu);
    painter.end();
    return picture;
}

struct Usage {
    long busy_cores = 0;
    long shared_cores = 0;
    long idle_cores = 0;
    long busy_gpus = 0;
    long gpus = 0;
};

Usage usage_of(const Placement& placement) {
    Usage usage;
    for (const HostCard& card : placement.cards) {
        const HostGroup& group = placement.cluster.groups[card.group];
        const auto is_shared = [](const auto& core) { return core.second.size() > 1; };
        usage.busy_cores += card.hosts * std::ssize(card.cores);
        usage.shared_cores += card.hosts * std::ranges::count_if(card.cores, is_shared);
        usage.idle_cores += card.hosts * (group.cores - std::ssize(card.cores));
        usage.busy_gpus += card.hosts * std::ssize(card.gpus);
        usage.gpus += card.hosts * std::ssize(group.gpus);
    }
    return usage;
}

}  // namespace

PlacementPanel::PlacementPanel(QWidget* parent)
    : QWidget(parent),
      summary_(make_label({})),
      status_(make_label({}, "faint")),
      fold_(new QCheckBox("Stack like hosts")),
      view_(new PlacementView(placement_)),
      legend_(make_legend(legend_width)) {
    summary_->setObjectName("summary");
    status_->setObjectName("status");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fold_->setToolTip("Draw neighbouring hosts as one where they run the same nodes on the same cores");
    legend_->setObjectName("legend");

    auto* const heading = new QHBoxLayout;
    heading->setContentsMargins(10, 5, 10, 5);
    heading->setSpacing(14);
    heading->addWidget(summary_);
    heading->addWidget(status_, 1);
    heading->addWidget(fold_);
    auto* const body = new QHBoxLayout;
    body->addWidget(view_, 1);
    body->addWidget(legend_);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(heading);
    layout->addLayout(body, 1);

    connect(fold_, &QCheckBox::clicked, this, &PlacementPanel::show_cards);
    connect(view_, &PlacementView::stage_chosen, this, &PlacementPanel::choose);
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(legend_, signal, this, [this](const QModelIndex& index) { choose(index.row()); });
    rebuild();
}

void PlacementPanel::set_cluster(const Cluster& cluster) {
    placement_.cluster = cluster;
    rebuild();
}

void PlacementPanel::set_plan(const RunRecord& plan) {
    plan_ = plan;
    rebuild();
}

void PlacementPanel::clear_plan() {
    plan_.reset();
    rebuild();
}

void PlacementPanel::highlight(const std::string& full_node_name) {
    highlighted_ = full_node_name;
    const QString name = qt(highlighted_);
    const auto matches = [&](const StageLabel& stage) {
        return stage.name == name || stage.name.startsWith(name + '.');
    };
    const bool any = std::ranges::any_of(placement_.stages, matches);
    for (int index = 0; index < std::ssize(placement_.stages); index++) {
        StageLabel& stage = placement_.stages[index];
        stage.faded = any && !matches(stage);
        legend_->topLevelItem(index)->setSelected(matches(stage));
        if (stage.name == name) legend_->scrollToItem(legend_->topLevelItem(index));
    }
    view_->reveal();
}

void PlacementPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) show_legend();
    QWidget::changeEvent(event);
}

void PlacementPanel::rebuild() {
    plan_fits_ = plan_ && fits(*plan_, placement_.cluster);
    placement_.stages.clear();
    std::size_t unfolded = 0;
    std::size_t folded = 0;
    if (plan_fits_) {
        for (const auto& [name, stage] : plan_->stages)
            placement_.stages.push_back({qt(name), qt(stage.kernel), std::ssize(stage.workers)});
        unfolded = host_cards(placement_.cluster, *plan_, false).size();
        folded = host_cards(placement_.cluster, *plan_, true).size();
    }
    fold_->setChecked(unfolded > most_cards_unfolded);
    show_cards();
    fold_->setVisible(folded < unfolded);
    summary_->setText(placement_.cluster.groups.empty() ? "No hardware"
                                                        : cluster_summary(placement_.cluster));
    status_->setText(status());
    show_legend();
}

void PlacementPanel::show_cards() {
    placement_.cards = host_cards(placement_.cluster, plan_fits_ ? *plan_ : RunRecord(), fold_->isChecked());
    view_->lay_out();
}

QString PlacementPanel::status() const {
    if (placement_.cluster.groups.empty()) return {};
    if (!plan_) return "Compile to see where each node will run.";
    if (!plan_fits_) return "The last plan was for other hardware. Compile again.";
    const Usage usage = usage_of(placement_);
    return "The plan uses " + grouped(usage.busy_cores, "core") +
           (usage.gpus > 0 ? " and " + grouped(usage.busy_gpus, "GPU") : "") + '.';
}

void PlacementPanel::show_legend() {
    legend_->clear();
    legend_->setVisible(plan_fits_);
    for (int index = 0; index < std::ssize(placement_.stages); index++) {
        const StageLabel& stage = placement_.stages[index];
        QTreeWidgetItem* const item =
            add_to_legend(*legend_, swatch({series_colour(index)}), stage.name, grouped(stage.workers));
        for (const int column : {0, 1})
            item->setToolTip(column,
                             "<qt>" + stage.name.toHtmlEscaped() + ": " + grouped(stage.workers, "worker"));
    }
    const auto add_key = [&](const QPixmap& picture, const QString& name, long count) {
        if (count == 0) return;
        QTreeWidgetItem* const item = add_to_legend(*legend_, picture, name, grouped(count));
        item->setFlags(Qt::ItemIsEnabled);
        item->setForeground(0, theme().faint_text);
    };
    const Usage usage = usage_of(placement_);
    add_key(swatch({theme().faint_text, theme().border, theme().faint_text}), "Shared cores",
            usage.shared_cores);
    add_key(swatch({}), "Idle cores", usage.idle_cores);
    add_key(swatch({theme().faint_text}, true), "Busy GPUs", usage.busy_gpus);
    add_key(swatch({}, true), "Idle GPUs", usage.gpus - usage.busy_gpus);
    highlight(std::string(highlighted_));
}

void PlacementPanel::choose(int stage) {
    if (stage >= std::ssize(placement_.stages)) return;
    const std::string name = placement_.stages[stage].name.toStdString();
    highlight(name);
    Q_EMIT node_chosen(name);
}

}  // namespace udop::editor
