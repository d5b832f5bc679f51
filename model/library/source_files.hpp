#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/library/source_outline.hpp"

namespace udop {

enum class FileKind {
    definitions,
    header,
    cpp_header,
    cuda_header,
    c,
    cpp,
    cuda,
    fortran,
    fixed_fortran,
    opencl
};

/// By the name's ending. Nothing for a file that cannot hold annotations.
std::optional<FileKind> kind_of(const std::filesystem::path& path);
/// Whether it is compiled on its own, unlike a header.
bool is_translation_unit(FileKind kind);
bool is_fortran(FileKind kind);

/// A path that a file mentions, as messages show it and as it is stored.
std::filesystem::path beside(const SourceFile& file, const std::filesystem::path& path);
std::filesystem::path absolute_beside(const SourceFile& file, const std::filesystem::path& path);

struct Source {
    SourcePtr file;
    FileKind kind = FileKind::definitions;
    SourceOutline outline;                 ///< Its functions are sorted by name.
    bool needs_plain_copy = false;         ///< A compiler could not read it as it is saved.
    std::vector<const Source*> includes;   ///< The local files that it includes.
    std::vector<const Source*> includers;  ///< Those read so far that include it.
};

/// Reads each file once, under whatever names it is reached.
class SourceFiles {
public:
    explicit SourceFiles(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    /// Null if the file cannot be read, which is reported at `named_at`.
    const Source* open(const std::filesystem::path& path, const Place& named_at);

    /// The file, or the files in and below the folder, with the local headers that they include. Leaves out
    /// what an earlier call gave.
    std::vector<const Source*> gather(const std::filesystem::path& path, const Place& named_at);

private:
    Source* load(const std::filesystem::path& path, const Place& named_at, int depth);
    void add_folder(const std::filesystem::path& folder, const Place& named_at, int depth,
                    std::vector<const Source*>& found);
    void add_file(const Source* source, std::vector<const Source*>& found);

    Diagnostics& diagnostics_;
    std::map<std::filesystem::path, Source> sources_;  ///< By canonical path, as is the next.
    std::set<std::filesystem::path> folders_;
    std::set<const Source*> gathered_;
};

}  // namespace udop
