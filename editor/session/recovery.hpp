#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>
#include <memory>
#include <vector>

#include "editor/session/session.hpp"

namespace udop::editor {

/// Keeps a copy of a session's unsaved texts in the user's data folder, and removes it at an orderly end.
class RecoveryCopy : public QObject {
public:
    explicit RecoveryCopy(Session& session, QObject* parent = nullptr);
    ~RecoveryCopy() override;

    /// Gives whether the copy is up to date.
    bool write();

private:
    Session& session_;
    QString path_;
    QLockFile lock_;
    QTimer write_soon_;
    UnsavedFiles written_;
};

/// The copy of an editor that ended without asking. No other editor offers it while this lives.
class Orphan {
public:
    static std::vector<std::shared_ptr<Orphan>> find_all();

    explicit Orphan(QString path);

    [[nodiscard]] std::filesystem::path root() const { return copy_.at("root").string(); }
    [[nodiscard]] QString name() const;
    [[nodiscard]] QDateTime time() const;
    /// The files as they are on disk, with the unsaved texts as one step on top. Throws Error.
    void restore(Session& session) const;
    void discard() const;

private:
    QString path_;
    QLockFile lock_;
    Json copy_;
};

}  // namespace udop::editor
