#include "editor/hardware/cluster_form.hpp"

#include <QBoxLayout>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <QTabWidget>
#include <algorithm>
#include <array>

#include "editor/hardware/access_pages.hpp"
#include "editor/hardware/machine_detector.hpp"
#include "editor/style/form_table.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr int slurm_page = 2;

QPushButton* make_button(const char* name, const QString& drawing, const QString& text) {
    auto* const button = new QPushButton(icon(drawing), text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

FormTable* make_device_table(Devices list) {
    const bool is_opencl = list == Devices::opencl;
    std::vector<FormColumn> columns{
        {.title = "Model", .placeholder = is_opencl ? "any" : "as in A100", .stretch = 3},
        {.title = "Memory", .placeholder = "no limit"}};
    if (is_opencl) columns.push_back({.title = "Type", .choices = {"gpu", "accelerator", "cpu"}});
    auto* const table = new FormTable(std::move(columns), is_opencl ? "Add device" : "Add GPU");
    table->setObjectName(is_opencl ? "opencl" : "gpus");
    return table;
}

bool is_text_field(const QWidget* widget) {
    return widget != nullptr && (widget->inherits("QLineEdit") || widget->inherits("QPlainTextEdit"));
}

}  // namespace

ClusterForm::ClusterForm(ClusterDraft& draft)
    : draft_(draft),
      pages_(new QTabWidget),
      group_fields_(
          draft,
          [this](const std::string& key) {
              return group() < 0 ? std::nullopt : std::optional(ClusterField{key, group()});
          },
          [this](const std::string& /*key*/) {
              groups_->currentItem()->setText(group_title(group()));
              Q_EMIT edited();
          }),
      shared_fields_(
          draft, [](const std::string& key) { return ClusterField{key}; },
          [this](const std::string& key) {
              if (key == "launcher") return reload();
              Q_EMIT edited();
          }) {
    auto* const launcher = new QFormLayout;
    launcher->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    shared_fields_.add_choice(*launcher, {.key = "launcher", .title = "Programs are started by"},
                              {"mpirun", "slurm"});
    pages_->setObjectName("tabs");
    pages_->addTab(make_hosts_page(), "Hosts");
    pages_->addTab(make_network_page(shared_fields_), "Network");
    pages_->addTab(make_slurm_page(shared_fields_), "Slurm");
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(launcher);
    layout->addWidget(pages_, 1);
    reload();
}

QWidget* ClusterForm::make_hosts_page() {
    auto* const page = new QWidget;
    auto* const layout = new QHBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(16);
    layout->addLayout(make_group_list());
    auto* const scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(make_group_page());
    layout->addWidget(scroller, 1);
    return page;
}

QLayout* ClusterForm::make_group_list() {
    groups_ = new QListWidget;
    groups_->setObjectName("groups");
    groups_->setIconSize({14, 14});
    groups_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    groups_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    QPushButton* const add = make_button("add_group", "add", "Add");
    remove_group_ = make_button("remove_group", "remove", "Remove");
    connect(groups_, &QListWidget::currentRowChanged, this, [this] {
        show_fields();
        Q_EMIT edited();
    });
    connect(add, &QPushButton::clicked, this, [this] {
        draft_.add_group();
        show_groups(draft_.group_count() - 1);
        group_fields_.widget(is_under_slurm() ? "count" : "names")->setFocus();
    });
    connect(remove_group_, &QPushButton::clicked, this, [this] {
        draft_.remove_group(group());
        show_groups(group());
    });
    auto* const buttons = new QHBoxLayout;
    buttons->setSpacing(6);
    buttons->addWidget(add);
    buttons->addWidget(remove_group_);
    auto* const layout = new QVBoxLayout;
    layout->setSpacing(6);
    layout->addWidget(make_label("Groups of like hosts", "heading"));
    layout->addWidget(groups_);
    layout->addLayout(buttons);
    return layout;
}

QWidget* ClusterForm::make_group_page() {
    QFormLayout& form = *(group_form_ = new QFormLayout(new QWidget));
    form.setContentsMargins({});
    form.addRow(make_label("This group", "heading"));
    group_fields_.add_line(form, {"kind", "Label", "optional", "Your own name for this group"});
    group_fields_.add_line(form, {"names", "Host names", "localhost, or as in n[001-100]",
                                  "Names or ranges, with commas between: alpha, n[001-100].\n"
                                  "With localhost, processes on this machine stand in for the hosts."});
    group_fields_.add_line(
        form, {"count", "Hosts", {}, "With localhost, how many hosts this machine stands in for"});
    group_fields_.add_line(form, {"partition", "Partition", "as on the Slurm page"});
    group_fields_.add_line(form, {"constraint", "Constraint", "none",
                                  "Node features that pick these hosts, for sbatch --constraint"});
    form.addRow(make_label("Each of its hosts", "heading"));
    detect_ = make_button("detect", "hardware", "Detect this machine");
    detect_->setToolTip("Give this group's hosts the cores, memory and devices of this machine");
    detect_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(detect_, &QPushButton::clicked, this, &ClusterForm::detect);
    form.addRow("", detect_);
    group_fields_.add_line(form, {"cores", "Cores", "required", "The physical cores that a run may use"});
    group_fields_.add_line(form, {"memory", "Memory", "no limit, or as in 24GiB", "As in 24GiB or 512 MB"});
    add_device_table(Devices::gpus, "GPUs");
    add_device_table(Devices::opencl, "OpenCL");
    return form.parentWidget();
}

void ClusterForm::add_device_table(Devices list, const QString& title) {
    FormTable* const table = devices_[list] = make_device_table(list);
    group_form_->addRow(title, table);
    connect(table, &FormTable::row_wanted, this, [this, list] {
        draft_.add_device(group(), list);
        show_devices(list);
        Q_EMIT edited();
    });
    connect(table, &FormTable::row_removed, this, [this, list](int row) {
        draft_.remove_device(group(), {list, row});
        Q_EMIT edited();
    });
    connect(table, &FormTable::edited, this, [this, list, table](int row, int column) {
        draft_.set({keys_of(list)[column], group(), DeviceRef{list, row}},
                   table->texts(row)[column].toStdString());
        Q_EMIT edited();
    });
}

void ClusterForm::detect() {
    detect_->setEnabled(false);
    auto* const detector = new MachineDetector(this);
    const QPersistentModelIndex asker = groups_->currentIndex();
    connect(detector, &MachineDetector::detected, this, [this, asker](const Cluster& machine) {
        if (!asker.isValid()) return;
        draft_.copy_hardware(asker.row(), ClusterDraft(machine.place.file));
        reload();
    });
    connect(detector, &MachineDetector::failed, this, &ClusterForm::failed);
    connect(detector, &MachineDetector::detected, detector, &QObject::deleteLater);
    connect(detector, &MachineDetector::failed, detector, &QObject::deleteLater);
    connect(detector, &QObject::destroyed, detect_, [button = detect_] { button->setEnabled(true); });
    detector->start();
}

int ClusterForm::group() const { return groups_->currentRow(); }

bool ClusterForm::is_under_slurm() const { return draft_.value({"launcher"}) == "slurm"; }

QWidget* ClusterForm::widget_of(const ClusterField& field) const {
    if (field.group && field.group != group()) return nullptr;
    if (field.device) {
        const auto keys = keys_of(field.device->list);
        const auto key = std::ranges::find(keys, field.key);
        if (key == keys.end()) return nullptr;
        return devices_.at(field.device->list)
            ->cell(field.device->index, static_cast<int>(key - keys.begin()));
    }
    return (field.group ? group_fields_ : shared_fields_).widget(field.key);
}

QString ClusterForm::group_title(int group) const {
    std::string name = draft_.value({"kind", group});
    if (name.empty()) name = draft_.value({"names", group});
    if (name.empty()) name = is_under_slurm() ? "Slurm's hosts" : "localhost";
    return QString("%1.  %2").arg(group + 1).arg(qt(name).left(80));
}

void ClusterForm::reload() {
    shared_fields_.show();
    pages_->setTabVisible(slurm_page, is_under_slurm() || draft_.has_slurm_settings());
    show_groups(std::max(group(), 0));
}

void ClusterForm::show_groups(int current) {
    {
        const QSignalBlocker quiet(groups_);
        groups_->clear();
        for (int index = 0; index < draft_.group_count(); index++) groups_->addItem(group_title(index));
        groups_->setCurrentRow(std::min(current, draft_.group_count() - 1));
    }
    remove_group_->setEnabled(draft_.group_count() > 1);
    group_form_->parentWidget()->setEnabled(draft_.group_count() > 0);
    show_fields();
    Q_EMIT edited();
}

void ClusterForm::show_fields() {
    group_fields_.show();
    // A field that the launcher has no use for stays while it holds something, so that it can be emptied.
    for (const auto& [key, is_for_slurm] :
         {std::pair{"names", false}, {"partition", true}, {"constraint", true}}) {
        const bool is_filled = group() >= 0 && !draft_.value({key, group()}).empty();
        group_form_->setRowVisible(group_fields_.widget(key), is_for_slurm == is_under_slurm() || is_filled);
    }
    group_fields_.widget("count")->setProperty("placeholderText",
                                               is_under_slurm() ? "1" : "as many as there are names");
    for (const auto& [list, table] : devices_) show_devices(list);
}

void ClusterForm::show_devices(Devices list) {
    FormTable& table = *devices_.at(list);
    table.clear();
    for (int index = 0; group() >= 0 && index < draft_.device_count(group(), list); index++) {
        QStringList texts;
        for (const char* key : keys_of(list))
            texts << qt(draft_.value({key, group(), DeviceRef{list, index}}));
        table.add_row(texts);
    }
}

void ClusterForm::mark(const std::vector<ClusterProblem>& problems) {
    for (QWidget* field : findChildren<QWidget*>())
        if (is_text_field(field)) field->setStyleSheet({});
    for (int index = 0; index < groups_->count(); index++) groups_->item(index)->setIcon({});
    for (const ClusterProblem& problem : problems) {
        if (problem.diagnostic.severity != Severity::error) continue;
        if (problem.field.group) groups_->item(*problem.field.group)->setIcon(icon("error"));
        if (QWidget* const field = widget_of(problem.field); is_text_field(field))
            field->setStyleSheet(
                QString("QLineEdit, QPlainTextEdit { border-color: %1 }").arg(theme().error.name()));
    }
}

void ClusterForm::go_to(const ClusterField& field) {
    if (field.group) groups_->setCurrentRow(*field.group);
    QWidget* const widget = widget_of(field);
    for (int page = 0; page < pages_->count(); page++)
        if (pages_->widget(page)->isAncestorOf(field.group ? groups_ : widget)) pages_->setCurrentIndex(page);
    if (widget != nullptr) widget->setFocus(Qt::TabFocusReason);
}

}  // namespace udop::editor
