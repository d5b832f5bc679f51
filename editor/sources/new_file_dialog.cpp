#include "editor/sources/new_file_dialog.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <array>

#include "base/error.hpp"
#include "editor/session/udopc_call.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"
#include "model/library/source_files.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

struct LanguageChoice {
    const char* title;
    const char* word;  ///< For `--language`, and in a file's name.
    const char* ending;
    FileKind kind;
};

constexpr std::array<LanguageChoice, 5> languages{{{"C", "c", ".c", FileKind::c},
                                                   {"C++", "cpp", ".cpp", FileKind::cpp},
                                                   {"CUDA", "cuda", ".cu", FileKind::cuda},
                                                   {"Fortran", "fortran", ".f90", FileKind::fortran},
                                                   {"OpenCL", "opencl", ".cl", FileKind::opencl}}};

/// udopc's messages, without what only makes sense in a terminal.
QString for_dialog(QString errors) {
    errors.remove(QRegularExpression(R"((?m)^(udopc: |<options>:\d+:\d+: )?error: )"));
    errors.remove(QRegularExpression(R"(\n +\|[ ~^]*|\nSee udopc.*)"));
    errors.replace(QRegularExpression(R"(\n *\d+ \| *)"), "\nIn: ");
    errors.replace(QRegularExpression(R"(\n *= hint: )"), "\nHint: ");
    constexpr int most_lines = 9;
    return errors.section('\n', 0, most_lines - 1);
}

}  // namespace

NewFileDialog::NewFileDialog(const fs::path& folder, std::vector<fs::path> includes, QWidget* parent)
    : QDialog(parent),
      folder_(to_path(QDir(qt(folder)).absolutePath())),
      includes_(std::move(includes)),
      layout_(new QVBoxLayout(this)),
      language_(new QComboBox),
      file_field_(new QLineEdit),
      complaint_(make_paragraph({}, "error")) {
    language_->setObjectName("language");
    for (const LanguageChoice& language : languages) language_->addItem(language.title);
    file_field_->setObjectName("file");
    file_field_->setToolTip("<qt>In " + escaped(folder_.native()));
    complaint_->setObjectName("complaint");
    complaint_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* const browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    auto* const target = new QHBoxLayout;
    target->addWidget(make_label("Language"));
    target->addWidget(language_);
    target->addSpacing(8);
    target->addWidget(make_label("File"));
    target->addWidget(file_field_, 1);
    target->addWidget(browse);

    auto* const buttons = new QDialogButtonBox;
    create_ = buttons->addButton("Create", QDialogButtonBox::AcceptRole);
    create_->setObjectName("create");
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    layout_->setContentsMargins(16, 16, 16, 14);
    layout_->setSpacing(10);
    layout_->addLayout(target);
    layout_->addWidget(complaint_);
    layout_->addWidget(buttons);
    create_->setDefault(true);
    complaint_->hide();

    connect(buttons, &QDialogButtonBox::accepted, this, &NewFileDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &NewFileDialog::reject);
    connect(browse, &QPushButton::clicked, this, &NewFileDialog::browse);
    connect(language_, &QComboBox::currentIndexChanged, this, &NewFileDialog::suggest_file);
    connect(file_field_, &QLineEdit::textEdited, this, &NewFileDialog::follow_ending);
}

void NewFileDialog::set_form(QWidget* form) { layout_->insertWidget(0, form, 1); }

void NewFileDialog::set_udop_name(const QString& name) {
    udop_name_ = name;
    suggest_file();
}

void NewFileDialog::suggest_file() {
    const LanguageChoice& language = languages.at(language_->currentIndex());
    if (named_by_user_) {
        fs::path file = to_path(file_field_->text());
        if (kind_of(file) != language.kind) file_field_->setText(qt(file.replace_extension(language.ending)));
        return;
    }
    if (udop_name_.isEmpty()) return file_field_->clear();
    QString stem = udop_name_;
    stem = stem.replace(QRegularExpression("(?<=[a-z])(?=[A-Z])|\\W+"), "_").toLower() + '_' + language.word;
    QString name = stem + language.ending;
    for (int number = 2; QFileInfo::exists(qt(folder_ / to_path(name))); number++)
        name = stem + QString::number(number) + language.ending;
    file_field_->setText(name);
}

void NewFileDialog::follow_ending() {
    named_by_user_ = !file_field_->text().isEmpty();
    const QSignalBlocker quiet(language_);
    for (int index = 0; index < std::ssize(languages); index++)
        if (kind_of(to_path(file_field_->text().trimmed())) == languages.at(index).kind)
            language_->setCurrentIndex(index);
}

void NewFileDialog::browse() {
    auto* const chooser = new QFileDialog(this, "The new file", qt(folder_ / to_path(file_field_->text())));
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setOption(QFileDialog::DontConfirmOverwrite);  // Nothing is ever overwritten.
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString& name) {
        file_field_->setText(QDir(qt(folder_)).relativeFilePath(name));
        follow_ending();
    });
    chooser->open();
}

void NewFileDialog::accept() {
    if (!create_->isEnabled()) return;
    QStringList words;
    try {
        words = command();
    } catch (const Error& error) {
        return complain(error.what());
    }
    const LanguageChoice& language = languages.at(language_->currentIndex());
    fs::path file = to_path(file_field_->text().trimmed());
    if (!file.has_filename()) return complain("Name the file to write.");
    if (!file.has_extension()) file += language.ending;
    file = (folder_ / file).lexically_normal();

    QStringList arguments{"new", words.takeFirst(), "--language", language.word, "--output", qt(file)};
    for (const fs::path& include : includes_) arguments << "--include" << qt(folder_ / include);
    arguments << words << "--" << udop_name_;
    create_->setEnabled(false);
    call_udopc(arguments, this, [this, file](const Answer& answer) {
        create_->setEnabled(true);
        if (!answer.succeeded) return complain(for_dialog(answer.errors));
        file_ = file;
        QDialog::accept();
    });
}

/// Once udopc has started, it is too late to cancel: the file would be left without an owner.
void NewFileDialog::reject() {
    if (create_->isEnabled()) QDialog::reject();
}

void NewFileDialog::complain(const QString& message) {
    complaint_->setText(message);
    complaint_->show();
    resize(width(), std::max(height(), layout_->totalMinimumHeightForWidth(width())));
}

}  // namespace udop::editor
