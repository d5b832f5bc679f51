#include "editor/sources/text_editor.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QFileInfo>
#include <QLineEdit>
#include <QProcess>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>
#include <algorithm>
#include <array>

#include "editor/session/udopc_call.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

constexpr const char* setting = "text_editor";

/// An editor with a window of its own, and how it is sent to a line.
struct KnownEditor {
    const char* program;
    const char* arguments;
};

constexpr std::array<KnownEditor, 18> known_editors{{{"code", "--goto {file}:{line}"},
                                                     {"codium", "--goto {file}:{line}"},
                                                     {"clion", "--line {line} {file}"},
                                                     {"emacs", "+{line} {file}"},
                                                     {"emacsclient", "+{line} {file}"},
                                                     {"featherpad", "+{line} {file}"},
                                                     {"geany", "+{line} {file}"},
                                                     {"gedit", "+{line} {file}"},
                                                     {"gnome-text-editor", "{file}"},
                                                     {"gvim", "+{line} {file}"},
                                                     {"kate", "--line {line} {file}"},
                                                     {"kwrite", "--line {line} {file}"},
                                                     {"mousepad", "--line {line} {file}"},
                                                     {"pluma", "+{line} {file}"},
                                                     {"qtcreator", "-client {file}:{line}"},
                                                     {"subl", "{file}:{line}"},
                                                     {"xed", "+{line} {file}"},
                                                     {"zed", "{file}:{line}"}}};

struct Target {
    QString file;
    int line = 1;
};

const KnownEditor* known_editor(const QStringList& command) {
    const QString name = QFileInfo(command.value(0)).fileName();
    const auto* const found = std::ranges::find_if(
        known_editors, [&](const KnownEditor& editor) { return name == editor.program; });
    return found == known_editors.end() ? nullptr : found;
}

bool opens_a_window(const QStringList& command) {
    static const QRegularExpression for_terminal("-nw|--no-window-system|-t|--tty");
    return known_editor(command) != nullptr && command.indexOf(for_terminal) < 0;
}

bool launch(QStringList command, const Target& target) {
    if (command.isEmpty()) return false;
    if (!command.join(' ').contains("{file}")) {
        const KnownEditor* const known = known_editor(command);
        command += QString(known != nullptr ? known->arguments : "{file}").split(' ');
    }
    // The line goes first, as the file's name could hold a "{line}".
    command.replaceInStrings("{line}", QString::number(target.line)).replaceInStrings("{file}", target.file);
    QProcess process;
    process.setProgram(command.takeFirst());
    process.setArguments(command);
    process.setStandardInputFile(QProcess::nullDevice());
    return process.startDetached();
}

/// The command in an application's .desktop file, or none if it needs a terminal.
QStringList desktop_command(const QString& entry_name) {
    QFile entry(QStandardPaths::locate(QStandardPaths::ApplicationsLocation, entry_name));
    if (entry.fileName().isEmpty() || !entry.open(QFile::ReadOnly)) return {};
    const QString text = QString::fromUtf8(entry.readAll());
    const auto value = [&](const QString& key) {
        return QRegularExpression("(?m)^" + key + " *= *(.*)").match(text).captured(1).trimmed();
    };
    if (value("Terminal") == "true") return {};
    QStringList command = QProcess::splitCommand(value("Exec"));
    if (known_editor(command) == nullptr) command.replaceInStrings(QRegularExpression("^%[fFuU]$"), "{file}");
    command.removeIf([](const QString& word) { return word.startsWith('%'); });
    return command;
}

class CommandDialog : public QDialog {
public:
    /// `reason` says why the user is asked unbidden.
    CommandDialog(const QString& reason, QWidget* parent) : QDialog(parent) {
        setObjectName("text_editor_dialog");
        setWindowTitle("Text editor");
        setAttribute(Qt::WA_DeleteOnClose);
        command_->setEditable(true);
        for (const KnownEditor& editor : known_editors)
            if (!QStandardPaths::findExecutable(editor.program).isEmpty()) command_->addItem(editor.program);
        command_->setCurrentText(QSettings().value(setting).toString());
        command_->lineEdit()->setPlaceholderText("The desktop's own editor");
        complaint_->setObjectName("complaint");
        complaint_->setText(reason);

        auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &CommandDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &CommandDialog::reject);
        auto* const layout = new QVBoxLayout(this);
        layout->setContentsMargins(16, 16, 16, 14);
        layout->addWidget(make_label("The command that opens a source file:"));
        layout->addWidget(command_);
        layout->addWidget(make_paragraph(
            "A program's name is enough. {file} and {line} stand for the place to open, and double quotes "
            "keep words together. For an editor that runs in a terminal, name that too:\nxterm -e vim "
            "+{line} {file}",
            "faint"));
        layout->addWidget(complaint_);
        layout->addStretch();
        layout->addWidget(buttons);
        resize(540, 200);
    }

    void accept() override {
        const QString command = command_->currentText().trimmed();
        const QString program = QProcess::splitCommand(command).value(0);
        if (!command.isEmpty() && QStandardPaths::findExecutable(program).isEmpty())
            return complaint_->setText(
                QString("There is no program '%1'. Check its spelling, or give its full path.").arg(program));
        QSettings().setValue(setting, command);
        QDialog::accept();
    }

private:
    QComboBox* command_ = new QComboBox;
    QLabel* complaint_ = make_paragraph({}, "error");
};

void ask_and_retry(const QString& reason, const Target& target, QWidget* parent) {
    auto* const dialog = new CommandDialog(reason, parent);
    QObject::connect(dialog, &QDialog::accepted, dialog,
                     [=] { open_in_text_editor(to_path(target.file), target.line, parent); });
    dialog->open();
}

}  // namespace

void open_in_text_editor(const std::filesystem::path& file, int line, QWidget* parent) {
    const Target target{QFileInfo(qt(file)).absoluteFilePath(), std::max(line, 1)};
    if (const QString chosen = QSettings().value(setting).toString(); !chosen.isEmpty()) {
        if (!launch(QProcess::splitCommand(chosen), target))
            ask_and_retry("This command could not be started.", target, parent);
        return;
    }
    const QStringList visual = QProcess::splitCommand(qEnvironmentVariable("VISUAL"));
    if (opens_a_window(visual) && launch(visual, target)) return;
    // xdg-open would go by the file's type, for which most desktops have a browser or nothing.
    call_program("xdg-mime", {"query", "default", "text/plain"},
                 parent != nullptr ? static_cast<QObject*>(parent) : qApp, [=](const Answer& answer) {
                     if (!launch(desktop_command(answer.output.trimmed()), target))
                         ask_and_retry("No text editor was found. Which one do you use?", target, parent);
                 });
}

void choose_text_editor(QWidget* parent) { (new CommandDialog({}, parent))->open(); }

}  // namespace udop::editor
