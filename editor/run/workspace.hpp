#pragma once

#include <QLockFile>
#include <filesystem>
#include <memory>

namespace udop::editor {

/// A graph's folder in the user's cache. No other window, in any process, has it at the same time.
class Workspace {
public:
    /// Also removes the folders that were used longest ago. Throws std::runtime_error.
    explicit Workspace(const std::filesystem::path& graph);
    /// Removes the probes' files, which may be large. The build stays for the next time.
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    [[nodiscard]] const std::filesystem::path& graph() const { return graph_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::path output_folder() const { return folder_ / "out"; }
    [[nodiscard]] std::filesystem::path probe_folder() const { return folder_ / "probes"; }

private:
    std::filesystem::path graph_;
    std::filesystem::path folder_;
    std::unique_ptr<QLockFile> lock_;
};

}  // namespace udop::editor
