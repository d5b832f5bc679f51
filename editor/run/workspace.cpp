#include "editor/run/workspace.hpp"

#include <fmt/format.h>

#include <QStandardPaths>
#include <algorithm>
#include <ranges>
#include <vector>

#include "base/error.hpp"
#include "editor/run/ticket.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t folders_kept = 8;
// Nobody may ever come back for a job. By this time it is over.
constexpr std::chrono::days job_folders_kept(400);

fs::path root_folder() {
    return to_path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)) / "udop/editor";
}

/// Null if someone has it. The lock of a process that has died is taken over.
std::unique_ptr<QLockFile> try_to_lock(const fs::path& folder) {
    auto lock = std::make_unique<QLockFile>(qt(folder) + ".lock");
    lock->setStaleLockTime(0);
    if (lock->tryLock()) return lock;
    if (lock->error() == QLockFile::LockFailedError) return nullptr;
    throw Error("cannot write to " + folder.parent_path().string());
}

auto newest_first(const fs::path& root) {
    std::error_code ignored;
    std::vector<std::pair<fs::file_time_type, fs::path>> folders;
    for (const fs::directory_entry& entry : fs::directory_iterator(root, ignored))
        if (entry.is_directory(ignored)) folders.emplace_back(entry.last_write_time(ignored), entry.path());
    std::ranges::sort(folders, std::greater());
    return folders;
}

void remove_old_folders(const fs::path& root) {
    std::error_code ignored;
    const auto folders = newest_first(root);
    for (const auto& [used, folder] : folders | std::views::drop(folders_kept)) {
        const auto lock = try_to_lock(folder);
        if (lock && (!read_ticket(folder) || fs::file_time_type::clock::now() - used > job_folders_kept))
            fs::remove_all(folder, ignored);
    }
}

}  // namespace

Workspace::Workspace(const fs::path& graph) : graph_(graph) {
    const fs::path root = root_folder();
    std::error_code error;
    if (fs::create_directories(root, error); error)
        throw Error(fmt::format("cannot make {}: {}", root.string(), error.message()));

    const std::string stem = qt(graph.stem()).left(40).toStdString();
    for (int window = 1; !lock_; window++) {
        folder_ = root / fmt::format("{}-{:016x}-{}", stem, fs::hash_value(graph), window);
        lock_ = try_to_lock(folder_);
        if (read_ticket(folder_)) lock_.reset();
    }
    fs::create_directory(folder_);
    fs::last_write_time(folder_, fs::file_time_type::clock::now());
    remove_old_folders(root);
}

Workspace::Workspace(fs::path graph, fs::path folder, std::unique_ptr<QLockFile> lock)
    : graph_(std::move(graph)), folder_(std::move(folder)), lock_(std::move(lock)) {}

std::unique_ptr<Workspace> Workspace::with_job(const fs::path& graph) {
    for (const auto& [used, folder] : newest_first(root_folder())) {
        const std::optional<Ticket> ticket = read_ticket(folder);
        if (!ticket || ticket->graph != graph) continue;
        if (auto lock = try_to_lock(folder))
            return std::unique_ptr<Workspace>(new Workspace(graph, folder, std::move(lock)));
    }
    return nullptr;
}

Workspace::~Workspace() {
    std::error_code ignored;
    if (!read_ticket(folder_)) fs::remove_all(probe_folder(), ignored);
}

}  // namespace udop::editor
