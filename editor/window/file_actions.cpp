#include "editor/window/file_actions.hpp"

#include <QApplication>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <algorithm>

#include "editor/canvas/picture.hpp"
#include "editor/document/paths.hpp"
#include "editor/session/prefix.hpp"
#include "editor/sources/text_editor.hpp"
#include "editor/style/strings.hpp"
#include "editor/window/main_window.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr int most_recent = 10;
constexpr const char* graph_filter = "Graphs (*.json);;All files (*)";

bool is_read_only(const fs::path& folder) {
    const QFileInfo info(qt(folder));
    return is_installed(folder) || (info.exists() && !info.isWritable());
}

/// Each example is a graph.json, so a copy is named after its folder.
fs::path copy_in_home(const fs::path& graph) {
    const fs::path name =
        graph.filename() == "graph.json" ? graph.parent_path().filename().concat(".json") : graph.filename();
    return to_path(QDir::homePath()) / name;
}

void remember(const fs::path& file) {
    if (is_installed(file)) return;
    QStringList files = recent_files();
    files.removeAll(qt(file));
    files.prepend(qt(file));
    QSettings().setValue("recent", files.mid(0, most_recent));
}

/// Its texts hold file names, which are no markup.
class Question : public QMessageBox {
public:
    Question(QWidget& parent, Icon kind, const QString& text, const QString& detail, StandardButtons buttons)
        : QMessageBox(kind, "UDOP", {}, buttons, &parent) {
        setTextFormat(Qt::RichText);
        setText("<b>" + text.toHtmlEscaped() + "</b><p>" + detail.toHtmlEscaped().replace('\n', "<br>") +
                "</p>");
    }
};

QString explain(const Diagnostic& fault) {
    const QString line = fault.place.file ? QString("Line %1: ").arg(fault.place.line()) : QString();
    return line + qt(fault.message + (fault.hint.empty() ? "" : "\n" + fault.hint));
}

QString choose_file_to_write(QWidget& parent, const QString& title, const fs::path& suggestion,
                             const QString& filter) {
    QFileDialog dialog(&parent, title, qt(suggestion), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(qt(suggestion.extension()));
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

}  // namespace

QStringList recent_files() {
    QStringList files = QSettings().value("recent").toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

FileActions::FileActions(MainWindow& window)
    : window_(window), session_(window.core().session), watcher_(session_), recovery_(session_) {
    add_menu();
    connect(&watcher_, &DiskWatcher::settled, this, [this] { window_.banners().withdraw("conflict"); });
    connect(&watcher_, &DiskWatcher::conflict, this, &FileActions::report_conflict);
}

void FileActions::add_menu() {
    const auto always = [] { return true; };
    QMenu* menu = window_.menuBar()->addMenu("&File");
    window_.add_action(menu, {"new", "&New", "new", {QKeySequence::New}, always},
                       [this] { free_window().core().session.open_untitled(); });
    window_.add_action(menu, {"open", "&Open…", "open", {QKeySequence::Open}, always},
                       [this] { choose_and_open(); });
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { list_recent(*recent); });
    window_.add_action(menu, {.name = "start", .text = "Start Page and E&xamples"}, show_new_window);
    menu->addSeparator();
    window_.add_action(menu, {"save", "&Save", "save", {QKeySequence::Save}}, [this] { save(); });
    window_.add_action(menu, {"save_as", "Save &As…", nullptr, {{"Ctrl+Shift+S"}}}, [this] { save_as(); });
    window_.add_action(menu, {"export", "&Export Picture…", nullptr, {{"Ctrl+E"}}},
                       [this] { export_to_picture(); });
    menu->addSeparator();
    window_.add_action(menu, {"close", "&Close", nullptr, {{"Ctrl+W"}}, always}, [this] { window_.close(); });
    window_.add_action(menu, {"quit", "&Quit", nullptr, {{"Ctrl+Q"}}, always}, QApplication::closeAllWindows);
}

void FileActions::list_recent(QMenu& menu) {
    menu.clear();
    for (const QString& file : recent_files())
        menu.addAction(as_caption(file), this, [this, file] { open(to_path(file)); });
    if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

MainWindow& FileActions::free_window() const {
    const bool is_blank = !session_.is_titled() && session_.document().undoable() == nullptr &&
                          session_.document().redoable() == nullptr;
    return is_blank ? window_ : *show_new_window();
}

bool FileActions::attempt(const QString& failure, const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const DiagnosticError& error) {
        const Place place = error.diagnostic().place;
        Question box(window_, QMessageBox::Warning, failure, explain(error.diagnostic()), QMessageBox::Ok);
        const QPushButton* mend =
            place.file ? box.addButton("Open in Text Editor", QMessageBox::ActionRole) : nullptr;
        box.exec();
        if (mend != nullptr && box.clickedButton() == mend)
            open_in_text_editor(place.file->path, place.line(), &window_);
    } catch (const std::runtime_error& error) {
        Question(window_, QMessageBox::Warning, failure, error.what(), QMessageBox::Ok).exec();
    }
    return false;
}

void FileActions::open(const Path& file) {
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        auto* other = qobject_cast<MainWindow*>(widget);
        if (other == nullptr || !other->isVisible() || !other->core().session.is_titled() ||
            other->core().session.document().root() != file_identity(file))
            continue;
        other->raise();
        return other->activateWindow();
    }
    attempt(qt(file.filename()) + " cannot be opened.", [&] {
        Document document = Document::open(file);
        remember(document.root());
        free_window().core().session.open(std::move(document), true);
    });
}

void FileActions::choose_and_open() {
    const QString folder =
        session_.is_titled() && !is_installed(session_.folder()) ? qt(session_.folder()) : QString();
    const QString file = QFileDialog::getOpenFileName(&window_, "Open a Graph", folder, graph_filter);
    if (!file.isEmpty()) open(to_path(file));
}

bool FileActions::may_overwrite_disk() {
    for (const Path& file : session_.document().changed_on_disk()) {
        const bool is_there = QFileInfo::exists(qt(file));
        if (is_there && Question(window_, QMessageBox::Warning, qt(file.filename()) + " has changed on disk.",
                                 "Saving replaces those changes by what is in the editor.",
                                 QMessageBox::Save | QMessageBox::Cancel)
                                .exec() != QMessageBox::Save)
            return false;
        session_.change_document([&](Document& document) { document.ignore_disk(file); });
    }
    return true;
}

bool FileActions::save() {
    const UnsavedFiles modified = session_.document().modified_texts();
    const bool touches_example =
        std::ranges::any_of(modified, [](const auto& file) { return is_installed(file.first); });
    if (!session_.is_titled() || is_installed(session_.document().root()) || touches_example)
        return save_as();
    if (!may_overwrite_disk()) return false;
    return save_by([this] { session_.change_document(&Document::save); });
}

bool FileActions::save_by(const std::function<void()>& write) {
    try {
        write();
    } catch (const std::runtime_error& error) {
        Question box(window_, QMessageBox::Warning, "The graph cannot be saved.",
                     QString(error.what()) + "\nYour changes are still in the editor.", QMessageBox::Cancel);
        const QPushButton* elsewhere = box.addButton("Save Elsewhere…", QMessageBox::AcceptRole);
        box.exec();
        return box.clickedButton() == elsewhere && save_as();
    }
    window_.banners().withdraw("conflict");
    window_.say("Saved " + qt(session_.document().root()));
    return true;
}

bool FileActions::save_as() {
    const Path root = session_.document().root();
    const Path suggestion = is_read_only(root.parent_path()) ? copy_in_home(root)
                            : session_.is_titled()           ? root
                                                             : root.parent_path() / "graph.json";
    const QString file = choose_file_to_write(window_, "Save the Graph", suggestion, graph_filter);
    return !file.isEmpty() && save_by([&] {
        session_.save_as(to_path(file));
        remember(session_.document().root());
        window_.core().runner.rename_graph(session_.document().root());
    });
}

bool FileActions::may_write_results() {
    const Path folder = session_.document().root().parent_path();
    if (!is_read_only(folder) || !has_results_in(folder, session_.survey())) return true;
    Question box(window_, QMessageBox::Question, "This graph writes results into its own folder.",
                 qt(folder) + (is_installed(folder) ? " is part of UDOP." : " is read-only.") +
                     " Save a copy in a folder of yours, and the results go there.",
                 QMessageBox::Cancel);
    QPushButton* copy = box.addButton("Save a Copy and Run…", QMessageBox::AcceptRole);
    const QPushButton* anyway = box.addButton("Run Here", QMessageBox::DestructiveRole);
    box.setDefaultButton(copy);
    box.exec();
    return box.clickedButton() == anyway || (box.clickedButton() == copy && save_as());
}

void FileActions::export_to_picture() {
    const Path folder = own_folder(session_.folder());
    const QString file = choose_file_to_write(
        window_, "Export a Picture", (folder / session_.scope().file.filename()).replace_extension("svg"),
        "Pictures (*.svg *.png)");
    if (file.isEmpty()) return;
    GraphScene& scene = window_.core().scene;
    scene.clearSelection();
    attempt("The picture cannot be written.", [&] { export_picture(scene, to_path(file)); });
}

bool FileActions::may_close() {
    const QString name =
        session_.is_titled() ? qt(session_.document().root().filename()) : "The untitled graph";
    const Runner& runner = window_.core().runner;
    if (runner.busy() && runner.slurm_job().isEmpty() &&
        Question(window_, QMessageBox::Question, name + " is still running.", "Closing stops it.",
                 QMessageBox::Close | QMessageBox::Cancel)
                .exec() != QMessageBox::Close)
        return false;
    return may_drop_edits(name) && may_part_with_job();
}

bool FileActions::may_part_with_job() {
    Runner& runner = window_.core().runner;
    const QString job = "Slurm job " + runner.slurm_job();
    if (runner.slurm_job().isEmpty()) return true;
    Question box(window_, QMessageBox::Question, job + " has not ended.",
                 session_.is_titled()
                     ? "If you leave it running, opening this graph again picks it up."
                     : "It can go on, but the editor picks up only the jobs of saved graphs.",
                 QMessageBox::NoButton);
    QPushButton* leave = box.addButton("Leave It Running", QMessageBox::AcceptRole);
    const QPushButton* cancel = box.addButton("Cancel the Job", QMessageBox::DestructiveRole);
    box.addButton("Do Not Close", QMessageBox::RejectRole);
    box.setDefaultButton(leave);
    box.exec();
    if (box.clickedButton() != cancel) return box.clickedButton() == leave;
    // It may have ended while the question was open.
    const std::optional<QString> failure =
        runner.slurm_job().isEmpty() ? std::nullopt : runner.cancel_and_wait();
    if (failure)
        Question(window_, QMessageBox::Warning, job + " cannot be cancelled.", *failure, QMessageBox::Ok)
            .exec();
    return !failure;
}

bool FileActions::may_drop_edits(const QString& name) {
    // What still differs from the disk after a look is gone or broken there.
    watcher_.look();
    if (!session_.document().is_modified() &&
        (!session_.is_titled() || session_.document().changed_on_disk().empty()))
        return true;
    const int answer =
        Question(window_, QMessageBox::Question, name + " has unsaved changes.", "Save them before closing?",
                 QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel)
            .exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileActions::report_conflict(const Path& file, const QString& what, bool can_reload) {
    const auto answer_with = [this, file](void (Document::*settle)(const Path&)) {
        return [this, file, settle] {
            attempt(qt(file.filename()) + " cannot be read.",
                    [&] { session_.change_document([&](Document& document) { (document.*settle)(file); }); });
        };
    };
    std::vector<Banners::Answer> answers{{"Keep Mine", answer_with(&Document::ignore_disk)}};
    if (can_reload) answers.push_back({"Reload", answer_with(&Document::reload)});
    window_.banners().post("conflict", what, answers);
}

void FileActions::offer_recovery() {
    for (const std::shared_ptr<Orphan>& orphan : Orphan::find_all()) {
        const auto restore = [this, orphan] {
            attempt("The work cannot be restored.", [&] {
                const bool is_same_file =
                    session_.document().root() == orphan->root() && !session_.document().is_modified();
                MainWindow& target = is_same_file ? window_ : free_window();
                orphan->restore(target.core().session);
                if (target.files().recovery_.write()) orphan->discard();
                target.files().watcher_.look();
            });
        };
        window_.banners().post(
            "recovery",
            QString("The editor ended before your changes to %1 were saved (%2).")
                .arg(orphan->name(), orphan->time().toString("d MMM, HH:mm")),
            {{"Restore", restore}, {"Discard", [orphan] { orphan->discard(); }}, {"Later"}});
    }
}

}  // namespace udop::editor
