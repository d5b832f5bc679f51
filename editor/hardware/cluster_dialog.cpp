#include "editor/hardware/cluster_dialog.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QListWidget>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>

#include "editor/document/encoding.hpp"
#include "editor/document/saving.hpp"
#include "editor/hardware/cluster_form.hpp"
#include "editor/hardware/host_cards.hpp"
#include "editor/sources/source_viewer.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"
#include "editor/style/widgets.hpp"
#include "model/source_file.hpp"
#include "model/unicode.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr int typing_pause_ms = 150;
constexpr int most_problems_shown = 100;

std::optional<std::string> bytes_of(const fs::path& file) {
    std::error_code error;
    if (fs::status(file, error).type() == fs::file_type::not_found) return std::nullopt;
    if (!error && !fs::is_regular_file(file, error)) throw Error(file.string() + " is not a file");
    return read_source_bytes(file);
}

QString problem_text(const ClusterProblem& problem) {
    QString text;
    if (problem.field.group) text = QString("Group %1").arg(*problem.field.group + 1);
    if (const std::optional<DeviceRef>& device = problem.field.device)
        text +=
            QString(device->list == Devices::gpus ? ", GPU %1" : ", OpenCL device %1").arg(device->index + 1);
    if (!text.isEmpty()) text += ": ";
    text += qt(problem.diagnostic.message);
    return problem.diagnostic.hint.empty() ? text : text + "\nHint: " + qt(problem.diagnostic.hint);
}

}  // namespace

ClusterDialog::ClusterDialog(fs::path file, fs::path folder, QWidget* parent)
    : QDialog(parent), file_(std::move(file)), folder_(std::move(folder)), pages_(new QStackedWidget) {
    setObjectName("cluster_dialog");
    setWindowTitle("Hardware: " + (file_.empty() ? "a new cluster" : as_title(qt(file_.filename()))));
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 8, 16, 14);
    layout->setSpacing(12);
    layout->addWidget(pages_, 1);
    pages_->addWidget(make_form_page());
    pages_->addWidget(make_broken_page());
    complaint_ = make_paragraph({}, "error");
    complaint_->setObjectName("complaint");
    layout->addWidget(complaint_);
    layout->addLayout(make_buttons());
    save_->setDefault(true);
    resize_within_screen(*this, 960, 600);

    check_timer_.setSingleShot(true);
    check_timer_.setInterval(typing_pause_ms);
    connect(&check_timer_, &QTimer::timeout, this, &ClusterDialog::check);
    connect(form_, &ClusterForm::edited, this, [this] {
        problems_.clear();  // They may name a group that is gone.
        save_->setEnabled(!broken_);
        check_timer_.start();
    });
    connect(form_, &ClusterForm::failed, this, &ClusterDialog::complain);
    load();
}

QWidget* ClusterDialog::make_form_page() {
    auto* const page = new QWidget;
    auto* const layout = new QHBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(16);
    layout->addWidget(form_ = new ClusterForm(draft_), 1);

    summary_ = make_paragraph({}, "title");
    summary_->setObjectName("summary");
    problem_list_ = new QListWidget;
    problem_list_->setObjectName("problems");
    problem_list_->setWordWrap(true);
    problem_list_->setIconSize({16, 16});
    problem_list_->setSpacing(2);
    problem_list_->setTextElideMode(Qt::ElideNone);
    problem_list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    problem_list_->setSelectionMode(QListWidget::NoSelection);
    connect(problem_list_, &QListWidget::clicked, this, [this](const QModelIndex& index) {
        if (index.row() < std::ssize(problems_)) form_->go_to(ClusterField(problems_[index.row()].field));
    });
    remove_unknown_ = new QPushButton("Remove the unknown keys");
    remove_unknown_->setObjectName("remove_unknown");
    remove_unknown_->setToolTip("Saving keeps them, but nothing compiles for this file while they are there");
    remove_unknown_->setAutoDefault(false);
    connect(remove_unknown_, &QPushButton::clicked, this, [this] {
        draft_.remove_unknown_keys();
        check();
    });

    auto* const card = new QFrame;
    card->setProperty("role", "card");
    card->setFixedWidth(290);
    auto* const verdict = new QVBoxLayout(card);
    verdict->addWidget(summary_);
    verdict->addWidget(problem_list_);
    verdict->addWidget(remove_unknown_);
    auto* const margin = new QVBoxLayout;
    margin->setContentsMargins(0, 8, 0, 0);
    margin->addWidget(card);
    layout->addLayout(margin);
    return page;
}

QWidget* ClusterDialog::make_broken_page() {
    breakage_ = make_paragraph({}, "error");
    breakage_->setObjectName("breakage");
    breakage_->setFont(code_font());
    breakage_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* const edit = new QPushButton(icon("code"), "Open in text editor");
    auto* const again = new QPushButton("Read it again");
    again->setObjectName("read_again");
    for (QPushButton* button : {edit, again}) button->setAutoDefault(false);
    connect(edit, &QPushButton::clicked, this,
            [this] { open_in_text_editor(file_, breakage_->property("line").toInt(), this); });
    connect(again, &QPushButton::clicked, this, &ClusterDialog::load);
    auto* const buttons = new QHBoxLayout;
    buttons->addWidget(edit);
    buttons->addWidget(again);
    buttons->addStretch();

    auto* const page = new QWidget;
    auto* const layout = new QVBoxLayout(page);
    layout->setSpacing(12);
    layout->addWidget(make_label("This file cannot be read as a cluster", "title"));
    layout->addWidget(breakage_);
    layout->addWidget(make_paragraph("It is left as it is. Mend it in a text editor, and read it again."));
    layout->addLayout(buttons);
    layout->addStretch();
    return page;
}

QLayout* ClusterDialog::make_buttons() {
    auto* const box = new QDialogButtonBox;
    save_ = box->addButton("Save", QDialogButtonBox::AcceptRole);
    save_->setObjectName("save");
    save_as_ = box->addButton("Save as…", QDialogButtonBox::ActionRole);
    box->addButton("Cancel", QDialogButtonBox::RejectRole);
    connect(box, &QDialogButtonBox::accepted, this, &ClusterDialog::accept);
    connect(box, &QDialogButtonBox::rejected, this, &ClusterDialog::reject);
    connect(save_as_, &QPushButton::clicked, this, &ClusterDialog::choose_file);
    QLabel* const path = make_label(qt(file_), "faint");
    path->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* const layout = new QHBoxLayout;
    layout->addWidget(path, 1);
    layout->addWidget(box);
    return layout;
}

void ClusterDialog::load() {
    broken_ = false;
    try {
        bytes_ = file_.empty() ? std::nullopt : bytes_of(file_);
        if (bytes_)
            draft_ = ClusterDraft(
                std::make_shared<const SourceFile>(SourceFile{file_.filename(), to_plain_utf8(*bytes_)}));
    } catch (const Error& error) {
        const auto* const placed = dynamic_cast<const DiagnosticError*>(&error);
        broken_ = true;
        breakage_->setText(QString(error.what()).trimmed());
        breakage_->setProperty("line", placed != nullptr ? placed->diagnostic().place.line() : 1);
    }
    pages_->setCurrentIndex(broken_ ? 1 : 0);
    save_as_->setVisible(bytes_ && !broken_);
    complain({});
    form_->reload();
    check();
}

void ClusterDialog::check() {
    check_timer_.stop();
    ClusterVerdict verdict = draft_.check();
    problems_ = std::move(verdict.problems);
    summary_->setText(verdict.cluster ? cluster_summary(*verdict.cluster) : "Not a cluster yet");
    problem_list_->clear();
    for (const ClusterProblem& problem : problems_)
        if (problem_list_->count() < most_problems_shown)
            new QListWidgetItem(icon(problem.diagnostic.severity == Severity::error ? "error" : "warning"),
                                problem_text(problem), problem_list_);
    if (problems_.empty()) new QListWidgetItem(icon("done"), "No problems", problem_list_);
    remove_unknown_->setVisible(std::ranges::any_of(problems_, &ClusterProblem::unknown_key));
    form_->mark(problems_);
    save_->setEnabled(verdict.cluster && !broken_);
    save_as_->setEnabled(save_->isEnabled());
}

void ClusterDialog::accept() {
    if (bytes_)
        save(file_);
    else
        choose_file();
}

void ClusterDialog::choose_file() {
    check();
    if (!save_->isEnabled()) return;
    const fs::path suggestion = file_.empty() ? folder_ / "cluster.json" : file_;
    auto* const chooser = new QFileDialog(this, "Save the cluster", qt(suggestion), "Clusters (*.json)");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix("json");
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString& name) { save(to_path(name)); });
    chooser->open();
}

void ClusterDialog::save(const fs::path& file) {
    check();
    if (!save_->isEnabled()) return;
    try {
        const std::optional<std::string> on_disk = bytes_of(file);
        if (bytes_ && file == file_ && on_disk && on_disk != bytes_)
            return complain(
                "Another program has changed this file since it was read, so it was not saved. "
                "Save under another name, or cancel and open it again.");
        const std::string bytes = encode_like(bytes_.value_or(""), draft_.text());
        if (bytes != on_disk) save_together({{file, bytes}});
    } catch (const Error& error) {
        return complain(error.what());
    }
    file_ = file;
    QDialog::accept();
}

void ClusterDialog::complain(const QString& message) {
    complaint_->setText(message);
    complaint_->setVisible(!message.isEmpty());
}

}  // namespace udop::editor
