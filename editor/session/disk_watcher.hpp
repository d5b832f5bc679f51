#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include "editor/session/session.hpp"

namespace udop::editor {

/// Keeps a session in step with other programs: kernels are read again, and so are graphs without unsaved edits.
class DiskWatcher : public QObject {
    Q_OBJECT

public:
    explicit DiskWatcher(Session& session, QObject* parent = nullptr);

    void look();

Q_SIGNALS:
    /// The file differs from what the editor read, and only the user can say which counts.
    void conflict(const std::filesystem::path& file, const QString& what, bool can_reload);
    void settled();

private:
    void watch_sources();

    Session& session_;
    QFileSystemWatcher watcher_;
    QTimer look_soon_;
    QTimer watch_soon_;
};

}  // namespace udop::editor
