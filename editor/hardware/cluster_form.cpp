#include "editor/hardware/cluster_form.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <algorithm>
#include <array>
#include <limits>

#include "editor/hardware/machine_detector.hpp"
#include "editor/style/form_table.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr std::array gpu_keys{"model", "memory"};

QPushButton* make_button(const char* name, const QString& drawing, const QString& text) {
    auto* const button = new QPushButton(icon(drawing), text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

}  // namespace

ClusterForm::ClusterForm(ClusterDraft& draft) : draft_(draft) {
    auto* const right = new QVBoxLayout;
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(16);
    layout->addLayout(make_group_list());
    layout->addLayout(right, 1);
    right->setSpacing(6);
    auto* const scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(make_group_page());
    right->addWidget(scroller, 1);
    right->addWidget(make_label("Between hosts", "heading"));
    right->addLayout(make_network());
    reload();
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
        fields_.at("names")->setFocus();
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
    group_page_ = new QWidget;
    auto* const form = new QFormLayout(group_page_);
    form->setContentsMargins({});
    form->addRow(make_label("This group", "heading"));
    add_field(form, "kind", "Label", "optional", "Your own name for this group");
    add_field(form, "names", "Host names", "localhost, or as in n[001-100]",
              "Names or ranges, with commas between: alpha, n[001-100].\n"
              "With localhost, processes on this machine stand in for the hosts.");
    add_field(form, "count", "Hosts", "as many as there are names",
              "With localhost, how many hosts this machine stands in for");
    form->addRow(make_label("Each of its hosts", "heading"));
    add_field(form, "cores", "Cores", "required", "The physical cores that a run may use");
    add_field(form, "memory", "Memory", "no limit, or as in 24GiB", "As in 24GiB or 512 MB");

    gpus_ = new FormTable({{.title = "Model", .placeholder = "as in A100", .stretch = 3},
                           {.title = "Memory", .placeholder = "no limit"}},
                          "Add GPU");
    gpus_->setObjectName("gpus");
    form->addRow("GPUs", gpus_);
    connect(gpus_, &FormTable::row_wanted, this, [this] {
        draft_.add_gpu(group());
        show_gpus();
        Q_EMIT edited();
    });
    connect(gpus_, &FormTable::row_removed, this, [this](int gpu) {
        draft_.remove_gpu(group(), gpu);
        Q_EMIT edited();
    });
    connect(gpus_, &FormTable::edited, this, [this](int gpu, int column) {
        draft_.set({gpu_keys.at(column), group(), gpu}, gpus_->texts(gpu)[column].toStdString());
        Q_EMIT edited();
    });

    detect_ = make_button("detect", "hardware", "Detect this machine");
    detect_->setToolTip("Give this group's hosts the cores, memory and GPUs of this machine");
    detect_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    form->insertRow(5, "", detect_);
    setTabOrder(fields_.at("count"), detect_);
    connect(detect_, &QPushButton::clicked, this, &ClusterForm::detect);
    return group_page_;
}

QLayout* ClusterForm::make_network() {
    auto* const measures = new QFormLayout;
    add_field(measures, "bandwidth", "Bandwidth", "10Gb/s", "Of one link, as in 10Gb/s or 1.25GB/s");
    add_field(measures, "latency", "Latency", "20us", "Of one link, as in 20us or 0.1ms");
    auto* const programs = new QFormLayout;
    add_choice(programs, "transport", "Transport", "mpi");
    add_choice(programs, "launcher", "Launcher", "mpirun");
    auto* const layout = new QHBoxLayout;
    layout->addLayout(measures, 1);
    layout->addSpacing(10);
    layout->addLayout(programs, 1);
    return layout;
}

void ClusterForm::add_field(QFormLayout* form, const char* key, const QString& title,
                            const QString& placeholder, const QString& tip) {
    auto* const field = fields_[key] = new QLineEdit;
    field->setObjectName(key);
    field->setMaxLength(std::numeric_limits<int>::max());  // A list of names may be long.
    field->setPlaceholderText(placeholder);
    field->setToolTip(tip);
    form->addRow(title, field);
    connect(field, &QLineEdit::textChanged, this, [this, key](const QString& text) {
        draft_.set(field_of(key), text.toStdString());
        if (group() >= 0) groups_->currentItem()->setText(group_title(group()));
        Q_EMIT edited();
    });
}

void ClusterForm::add_choice(QFormLayout* form, const char* key, const QString& title,
                             const char* supported) {
    auto* const list = choices_[key] = new QComboBox;
    list->setObjectName(key);
    list->addItem(supported);
    list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    list->setFixedHeight(fields_.at("latency")->sizeHint().height());  // Its row goes on from that one.
    form->addRow(title, list);
    connect(list, &QComboBox::textActivated, this, [this, key](const QString& text) {
        draft_.set({key}, text.toStdString());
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

ClusterField ClusterForm::field_of(const std::string& key) const {
    return key == "bandwidth" || key == "latency" ? ClusterField{key} : ClusterField{key, group()};
}

QWidget* ClusterForm::widget_of(const ClusterField& field) const {
    if (field.group && field.group != group()) return nullptr;
    if (field.gpu) return field.key.empty() ? nullptr : gpus_->cell(*field.gpu, field.key == "model" ? 0 : 1);
    if (choices_.contains(field.key)) return choices_.at(field.key);
    return fields_.contains(field.key) ? fields_.at(field.key) : nullptr;
}

QString ClusterForm::group_title(int group) const {
    std::string name = draft_.value({"kind", group});
    if (name.empty()) name = draft_.value({"names", group});
    return QString("%1.  %2").arg(group + 1).arg(name.empty() ? "localhost" : qt(name).left(80));
}

void ClusterForm::reload() {
    for (const auto& [key, list] : choices_) {
        const QString written = qt(draft_.value({key}));
        if (!written.isEmpty() && list->findText(written) < 0) list->addItem(written);
        list->setCurrentIndex(std::max(list->findText(written), 0));
    }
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
    group_page_->setEnabled(draft_.group_count() > 0);
    show_fields();
    Q_EMIT edited();
}

void ClusterForm::show_fields() {
    for (const auto& [key, field] : fields_) {
        const QSignalBlocker quiet(field);
        field->setText(field_of(key).group == -1 ? "" : qt(draft_.value(field_of(key))));
        field->setCursorPosition(0);
    }
    show_gpus();
}

void ClusterForm::show_gpus() {
    gpus_->clear();
    for (int gpu = 0; group() >= 0 && gpu < draft_.gpu_count(group()); gpu++)
        gpus_->add_row(
            {qt(draft_.value({"model", group(), gpu})), qt(draft_.value({"memory", group(), gpu}))});
}

void ClusterForm::mark(const std::vector<ClusterProblem>& problems) {
    for (QLineEdit* field : findChildren<QLineEdit*>()) field->setStyleSheet({});
    for (int index = 0; index < groups_->count(); index++) groups_->item(index)->setIcon({});
    for (const ClusterProblem& problem : problems) {
        if (problem.diagnostic.severity != Severity::error) continue;
        if (problem.field.group) groups_->item(*problem.field.group)->setIcon(icon("error"));
        if (auto* const field = qobject_cast<QLineEdit*>(widget_of(problem.field)))
            field->setStyleSheet(QString("QLineEdit { border-color: %1 }").arg(theme().error.name()));
    }
}

void ClusterForm::go_to(const ClusterField& field) {
    if (field.group) groups_->setCurrentRow(*field.group);
    if (QWidget* const widget = widget_of(field)) widget->setFocus(Qt::TabFocusReason);
}

}  // namespace udop::editor
