#pragma once

#include <filesystem>

#include "toolchain/interrupt.hpp"

namespace udop {

/// $TMPDIR if it is a folder, else /tmp.
std::filesystem::path temporary_folder();

/// A new private folder, removed with its contents when this goes out of scope, also on Ctrl-C.
class ScratchFolder {
public:
    /// Throws Error.
    explicit ScratchFolder(const std::filesystem::path& parent = temporary_folder());
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    /// Absolute.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    DeferredInterrupt deferred_;
    std::filesystem::path path_;
};

}  // namespace udop
