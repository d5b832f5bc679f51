#pragma once

#include <filesystem>

namespace udop {

/// Makes processes take turns at a folder, where the file system has locks. One that dies loses its lock.
class FolderLock {
public:
    enum class Patience { wait, give_up };

    explicit FolderLock(const std::filesystem::path& folder, Patience patience = Patience::wait);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

    [[nodiscard]] bool is_held() const { return is_held_; }

private:
    int descriptor_;
    bool is_held_;
};

}  // namespace udop
