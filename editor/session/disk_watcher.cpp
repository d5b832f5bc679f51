#include "editor/session/disk_watcher.hpp"

#include <QDirIterator>
#include <QGuiApplication>
#include <QSet>

#include "editor/style/strings.hpp"
#include "model/library/source_files.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr int settle_milliseconds = 150;  // A text editor saves in several steps.
constexpr int most_entries = 2000;        // Watches are scarce, and someone may include their home folder.

void add_with_folder(const fs::path& file, QSet<QString>& paths) {
    paths << qt(file.lexically_normal()) << qt(file.parent_path().lexically_normal());
}

void add_tree(const fs::path& top, QSet<QString>& paths) {
    add_with_folder(file_identity(top), paths);
    QDirIterator entries(qt(file_identity(top)), QDir::AllEntries | QDir::NoDotAndDotDot,
                         QDirIterator::Subdirectories);
    for (int seen = 0; entries.hasNext() && seen < most_entries; seen++) {
        const QString path = entries.next();
        if (entries.fileInfo().isDir() || kind_of(to_path(path))) paths << path;
    }
}

}  // namespace

DiskWatcher::DiskWatcher(Session& session, QObject* parent) : QObject(parent), session_(session) {
    for (QTimer* timer : {&look_soon_, &watch_soon_}) {
        timer->setSingleShot(true);
        timer->setInterval(settle_milliseconds);
    }
    watch_soon_.setInterval(0);
    connect(&look_soon_, &QTimer::timeout, this, &DiskWatcher::look);
    connect(&watch_soon_, &QTimer::timeout, this, &DiskWatcher::watch_sources);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { look_soon_.start(); });
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] { look_soon_.start(); });
    connect(&session_, &Session::changed, this, [this] { watch_soon_.start(); });
    // A network file system tells of no change made on another machine.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive) look_soon_.start();
    });
}

void DiskWatcher::look() {
    // Redrawing would pull away what is being dragged.
    if (QGuiApplication::mouseButtons() != Qt::NoButton) return look_soon_.start();
    Q_EMIT settled();
    session_.change_document([this](Document& document) {
        for (const fs::path& file : document.changed_on_disk()) {
            if (file == document.root() && !session_.is_titled()) continue;
            const QString name = qt(file.filename());
            try {
                Document::open(file);
                if (document.modified_texts().contains(file))
                    Q_EMIT conflict(file, name + " has changed on disk, and has unsaved changes here.", true);
                else
                    document.reload(file);
            } catch (const Error&) {
                const char* fate = QFileInfo::exists(qt(file))
                                       ? " has changed on disk, and cannot be read as a graph."
                                       : " is gone from the disk.";
                Q_EMIT conflict(file, name + fate, false);
            }
        }
    });
}

void DiskWatcher::watch_sources() {
    QSet<QString> paths;
    const Survey& survey = session_.survey();
    if (session_.is_titled()) add_with_folder(session_.document().root(), paths);
    if (!session_.cluster_file().empty()) add_with_folder(session_.cluster_file(), paths);
    for (const Include& include : survey.includes) add_tree(include.path, paths);
    for (const auto& [name, node] : survey.nodes)
        if (node.subgraph) add_with_folder(node.subgraph->file->path, paths);
    for (const auto& [name, component] : survey.library)
        if (component->udop.place.file) add_with_folder(component->udop.place.file->path, paths);
    for (const Diagnostic& diagnostic : survey.diagnostics)
        if (diagnostic.place.file && diagnostic.place.file->path != session_.document().root())
            add_with_folder(diagnostic.place.file->path, paths);

    for (const QString& watched : watcher_.files() + watcher_.directories())
        if (!paths.remove(watched)) watcher_.removePath(watched);
    for (const QString& path : paths)
        if (QFileInfo::exists(path)) watcher_.addPath(path);
}

}  // namespace udop::editor
