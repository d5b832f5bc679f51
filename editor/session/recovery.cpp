#include "editor/session/recovery.hpp"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "base/files.hpp"
#include "editor/document/json_access.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {

constexpr int write_delay_milliseconds = 200;

QDir recovery_folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/udop/recovery"};
}

Document from_disk_or_new(const std::filesystem::path& file) try {
    return Document::open(file);
} catch (const Error&) {
    return Document::create(file);
}

}  // namespace

RecoveryCopy::RecoveryCopy(Session& session, QObject* parent)
    : QObject(parent),
      session_(session),
      path_(recovery_folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(path_ + ".lock") {
    write_soon_.setSingleShot(true);
    write_soon_.setInterval(write_delay_milliseconds);
    connect(&write_soon_, &QTimer::timeout, this, &RecoveryCopy::write);
    connect(&session_, &Session::changed, this, [this] {
        if (!write_soon_.isActive()) write_soon_.start();
    });
}

RecoveryCopy::~RecoveryCopy() { QFile::remove(path_); }

bool RecoveryCopy::write() {
    UnsavedFiles texts = session_.document().modified_texts();
    if (texts == written_) return true;
    if (texts.empty()) {
        written_.clear();
        QFile::remove(path_);
        return true;
    }
    Json files = Json::Object();
    for (const auto& [file, text] : texts)
        files.set(file.string(),
                  Json::Object{{"text", text}, {"on_disk", session_.document().text_last_on_disk(file)}});
    const Json copy = Json::Object{{"version", 1},
                                   {"root", session_.document().root().string()},
                                   {"titled", session_.is_titled()},
                                   {"files", std::move(files)}};
    try {
        recovery_folder().mkpath(".");
        if (!lock_.isLocked()) lock_.tryLock();
        write_file(to_path(path_), copy.dump());
    } catch (const Error& error) {
        Q_EMIT session_.refused(QString("unsaved work would not survive a crash: ") + error.what());
        return false;
    }
    written_ = std::move(texts);
    return true;
}

Orphan::Orphan(QString path) : path_(std::move(path)), lock_(path_ + ".lock") {
    lock_.setStaleLockTime(0);  // Only its owner's death makes a lock stale.
    try {
        if (lock_.tryLock()) copy_ = Json::parse(read_file(to_path(path_)));
    } catch (const Error&) {
        // It is not one of ours, so it stays where it is.
    }
}

std::vector<std::shared_ptr<Orphan>> Orphan::find_all() {
    std::vector<std::shared_ptr<Orphan>> orphans;
    for (const QFileInfo& file : recovery_folder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        auto orphan = std::make_shared<Orphan>(file.filePath());
        if (is_text(get(orphan->copy_, "root"))) orphans.push_back(std::move(orphan));
    }
    return orphans;
}

QDateTime Orphan::time() const { return QFileInfo(path_).lastModified(); }

QString Orphan::name() const { return get(copy_, "titled") == Json(true) ? qt(root()) : "an untitled graph"; }

void Orphan::restore(Session& session) const {
    const bool is_titled = get(copy_, "titled") == Json(true);
    Document document = is_titled ? from_disk_or_new(root()) : Document::create(root());
    UnsavedFiles texts;
    for (const Json::Member& file : members(get(copy_, "files"))) {
        texts[file.key] = file.value.at("text").string();
        try {
            document.graph(file.key);
        } catch (const Error&) {
            // A new subgraph was never on disk.
        }
    }
    document.commit_texts({"Restore unsaved work"}, texts);
    for (const Json::Member& file : members(get(copy_, "files")))
        document.expect_on_disk(file.key, file.value.at("on_disk").string());
    session.open(std::move(document), is_titled);
}

void Orphan::discard() const { QFile::remove(path_); }

}  // namespace udop::editor
