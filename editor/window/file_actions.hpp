#pragma once

#include <QMenu>

#include "editor/session/disk_watcher.hpp"
#include "editor/session/recovery.hpp"

namespace udop::editor {

class MainWindow;

/// The newest first.
QStringList recent_files();

/// The File menu, and every question that keeps the user's files safe.
class FileActions : public QObject {
public:
    using Path = std::filesystem::path;

    explicit FileActions(MainWindow& window);

    /// In this window if it has no graph yet, else in a new one. A broken file gets a message.
    void open(const Path& file);
    void offer_recovery();
    bool may_close();
    /// Before a run. If its results would land in a folder that is not the user's, it offers to save a copy.
    bool may_write_results();

private:
    void add_menu();
    void list_recent(QMenu& menu);
    [[nodiscard]] MainWindow& free_window() const;
    void choose_and_open();
    bool save();
    bool save_as();
    bool save_by(const std::function<void()>& write);
    bool may_overwrite_disk();
    bool may_drop_edits(const QString& name);
    bool may_part_with_job();
    void export_to_picture();
    void report_conflict(const Path& file, const QString& what, bool can_reload);
    bool attempt(const QString& failure, const std::function<void()>& action);

    MainWindow& window_;
    Session& session_;
    DiskWatcher watcher_;
    RecoveryCopy recovery_;
};

}  // namespace udop::editor
