#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace udop {

/// Throws Error, with the path and the system's reason.
std::string read_file(const std::filesystem::path& path);

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Throws Error, with the path and the system's reason.
File open_to_read(const std::filesystem::path& path);

/// New contents for a file, which keeps its old ones until `commit`. Where the file system allows, the draft
/// has no name until then, so that even a killed process leaves nothing behind. Failures throw Error.
class DraftFile {
public:
    /// Processes that give one `shared_name` write one draft, and all but one of them must `leave` it.
    explicit DraftFile(const std::filesystem::path& path, const std::string& shared_name = {});
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    /// Empty while the draft has none.
    [[nodiscard]] const std::filesystem::path& name() const { return draft_; }

    void append(std::string_view bytes);
    void flush();
    /// Several threads may call it at once. What was appended must have been flushed.
    void write_at(long offset, std::string_view bytes);

    void commit();
    /// Commits it under another name in its folder, and returns that path.
    std::filesystem::path commit_as(const std::filesystem::path& filename);
    void leave();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::filesystem::path target_;  // Empty for a device or a pipe, which is written directly.
    std::filesystem::path draft_;   // Empty while the draft has no name.
    File file_;
};

/// Replaces the file in one step, so that no reader and no failure sees half of it. Throws Error.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace udop
