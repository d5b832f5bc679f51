#include "model/library/source_files.hpp"

#include <fmt/format.h>

#include "model/library/plain_source.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;
using namespace text;

/// Marks a folder that udopc wrote, which may hold copies of the user's annotations.
constexpr const char* output_marker = ".udop-output";

constexpr int max_include_depth = 200;  // As for gcc.
constexpr int max_folder_depth = 100;

/// Without "." and "..", unless a link on the way gives ".." another meaning.
fs::path tidy(const fs::path& path) {
    fs::path normal = path.lexically_normal();
    std::error_code error;
    return !fs::exists(path, error) || fs::equivalent(path, normal, error) ? normal : path;
}

std::optional<Source> try_to_read(const fs::path& path, FileKind kind, const Place& named_at,
                                  Diagnostics& diagnostics) try {
    Source source = read_plain_source(path, kind);
    if (const std::size_t zero = source.file->text.find('\0'); zero != std::string::npos)
        diagnostics.warning({source.file, {zero, 1}}, "this file holds a zero byte, so it may be no text",
                            "save it as UTF-8");
    return source;
} catch (const DiagnosticError& error) {
    diagnostics.add(error.diagnostic());
    return std::nullopt;
} catch (const Error& error) {
    diagnostics.error(named_at, error.what());
    return std::nullopt;
}

}  // namespace

std::optional<FileKind> kind_of(const fs::path& path) {
    const std::string ending = lower(path.extension().native());
    if (ending == ".udop") return FileKind::definitions;
    if (ending == ".h") return FileKind::header;
    if (is_any_of(ending, {".hpp", ".hh", ".hxx", ".h++"})) return FileKind::cpp_header;
    if (ending == ".cuh") return FileKind::cuda_header;
    if (path.extension() == ".c") return FileKind::c;
    if (is_any_of(ending, {".cpp", ".cc", ".cxx", ".c++", ".c"})) return FileKind::cpp;
    if (ending == ".cu") return FileKind::cuda;
    if (is_any_of(ending, {".f90", ".f95", ".f03", ".f08"})) return FileKind::fortran;
    if (is_any_of(ending, {".f", ".for", ".ftn"})) return FileKind::fixed_fortran;
    if (ending == ".cl") return FileKind::opencl;
    return std::nullopt;
}

bool is_translation_unit(FileKind kind) { return kind >= FileKind::c && kind != FileKind::opencl; }

bool is_fortran(FileKind kind) { return kind == FileKind::fortran || kind == FileKind::fixed_fortran; }

fs::path beside(const SourceFile& file, const fs::path& path) { return tidy(file.path.parent_path() / path); }

fs::path absolute_beside(const SourceFile& file, const fs::path& path) {
    return tidy(fs::absolute(file.path).parent_path() / path);
}

const Source* SourceFiles::open(const fs::path& path, const Place& named_at) {
    return load(path, named_at, 0);
}

Source* SourceFiles::load(const fs::path& path, const Place& named_at, int depth) {
    std::error_code error;
    const fs::path canonical = fs::canonical(path, error);
    if (const auto known = sources_.find(canonical); known != sources_.end()) return &known->second;
    const std::optional<FileKind> kind = kind_of(path);
    if (error) {
        diagnostics_.error(
            named_at, fmt::format("cannot read {}: {}", path.string(), error.message()),
            path.native().find('\\') != std::string::npos ? "folders are parted by /, not by \\" : "");
        return nullptr;
    }
    if (!kind || !fs::is_regular_file(canonical, error)) {
        diagnostics_.error(named_at, fmt::format("{} is not a file of definitions or kernels", path.string()),
                           "their names end in .udop, .h, .c, .hpp, .cpp, .cu, .f90, .f or the like");
        return nullptr;
    }
    if (depth > max_include_depth) {
        diagnostics_.error(named_at, fmt::format("includes are nested more than {} deep", max_include_depth));
        return nullptr;
    }
    std::optional<Source> read = try_to_read(path, *kind, named_at, diagnostics_);
    if (!read) return nullptr;
    Source& source = sources_[canonical] = std::move(*read);
    const SourcePtr& file = source.file;
    // A header that is not beside the file is some library's, or is found through FLAGS.
    for (const std::string_view name : source.outline.includes) {
        const fs::path header = beside(*file, name);
        if (!kind_of(header) || !fs::is_regular_file(header, error)) continue;
        if (Source* included = load(header, place_of(file, name), depth + 1)) {
            source.includes.push_back(included);
            included->includers.push_back(&source);
        }
    }
    return &source;
}

std::vector<const Source*> SourceFiles::gather(const fs::path& path, const Place& named_at) {
    std::vector<const Source*> found;
    if (std::error_code error; fs::is_directory(path, error))
        add_folder(tidy(path), named_at, 0, found);
    else
        add_file(open(tidy(path), named_at), found);
    return found;
}

void SourceFiles::add_folder(const fs::path& folder, const Place& named_at, int depth,
                             std::vector<const Source*>& found) {
    if (depth > max_folder_depth)
        return diagnostics_.error(
            named_at, fmt::format("the folders in this one are nested more than {} deep", max_folder_depth));
    std::error_code error;
    if (!folders_.insert(fs::canonical(folder, error)).second) return;
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error))
        if (const fs::path name = entry->path().filename(); !name.native().starts_with('.'))
            entries.insert(folder == "." ? name : folder / name);
    if (error)
        diagnostics_.error(named_at, fmt::format("cannot read {}: {}", folder.string(), error.message()));
    for (const fs::path& entry : entries) {
        if (!fs::is_directory(entry, error)) {
            if (kind_of(entry)) add_file(open(entry, named_at), found);
        } else if (!fs::exists(entry / output_marker, error)) {
            add_folder(entry, named_at, depth + 1, found);
        }
    }
}

void SourceFiles::add_file(const Source* source, std::vector<const Source*>& found) {
    if (source == nullptr || !gathered_.insert(source).second) return;
    for (const Source* included : source->includes) add_file(included, found);
    found.push_back(source);
}

}  // namespace udop
