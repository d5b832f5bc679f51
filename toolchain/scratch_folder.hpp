#pragma once

#include <filesystem>
#include <optional>

#include "toolchain/folder_lock.hpp"
#include "toolchain/interrupt.hpp"

namespace udop {

/// $TMPDIR if it is a folder, else /tmp.
std::filesystem::path temporary_folder();

/// A new private folder, removed with its contents when this goes out of scope, also on Ctrl-C. One that a killed
/// process left is removed when the next is made beside it. The constructors throw Error.
class ScratchFolder {
public:
    /// In the temporary folder, or in /tmp if compilers cannot be trusted with that one's path.
    ScratchFolder();
    explicit ScratchFolder(const std::filesystem::path& parent);
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    /// Absolute.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    DeferredInterrupt deferred_;
    std::filesystem::path path_;
    std::optional<FolderLock> lock_;  ///< Shows that it is in use, so nobody else may wait for one on it.
};

}  // namespace udop
