#pragma once

#include <QLockFile>
#include <filesystem>
#include <memory>

namespace udop::editor {

/// A graph's folder in the user's cache. No other window, in any process, has it at the same time.
class Workspace {
public:
    /// Never one that a Slurm job has. Also removes the folders that were used longest ago. Throws std::runtime_error.
    explicit Workspace(const std::filesystem::path& graph);
    /// The latest in which a window left a Slurm job of this graph, or null.
    static std::unique_ptr<Workspace> with_job(const std::filesystem::path& graph);
    /// Removes the probes' files, which may be large, unless they are a job's. The build stays.
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    [[nodiscard]] const std::filesystem::path& graph() const { return graph_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::path output_folder() const { return folder_ / "out"; }
    [[nodiscard]] std::filesystem::path probe_folder() const { return folder_ / "probes"; }
    [[nodiscard]] std::filesystem::path trace_file() const { return output_folder() / "trace.json"; }

private:
    Workspace(std::filesystem::path graph, std::filesystem::path folder, std::unique_ptr<QLockFile> lock);

    std::filesystem::path graph_;
    std::filesystem::path folder_;
    std::unique_ptr<QLockFile> lock_;
};

}  // namespace udop::editor
