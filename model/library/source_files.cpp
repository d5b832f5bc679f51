#include "model/library/source_files.hpp"

#include <fmt/format.h>

#include "model/library/text.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;
using namespace text;

/// Marks a folder that udopc wrote, which may hold copies of the user's annotations.
constexpr const char* output_marker = ".udop-output";

/// Without "." and "..", unless a link on the way gives ".." another meaning.
fs::path tidy(const fs::path& path) {
    fs::path normal = path.lexically_normal();
    std::error_code error;
    return !fs::exists(path, error) || fs::equivalent(path, normal, error) ? normal : path;
}

/// Text pasted from a web page has no-break spaces, which would hide a directive. Those in quotes are kept.
SourcePtr with_plain_spaces(const SourceFile& file) {
    constexpr std::string_view no_break_space = "\u00A0";
    SourceFile plain{file.path};
    bool quoted = false;
    for (const char byte : file.text) {
        quoted = byte != '\n' && quoted != (byte == '"');
        plain.text += byte;
        if (!quoted && plain.text.ends_with(no_break_space))
            plain.text.replace(plain.text.size() - no_break_space.size(), no_break_space.size(), " ");
    }
    return std::make_shared<const SourceFile>(std::move(plain));
}

SourceOutline outline_of(const SourcePtr& file, FileKind kind) {
    if (is_fortran(kind)) return outline_fortran(file, kind == FileKind::fixed_fortran);
    if (kind != FileKind::definitions) return outline_c(file);
    SourceOutline outline;
    for (std::string_view line : lines(file->text))
        if (take(line, "///") || take(line, "!///")) outline.comment_lines.push_back(line);
    return outline;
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

const Source* SourceFiles::open(const fs::path& path, const Place& named_at) { return load(path, named_at); }

Source* SourceFiles::load(const fs::path& path, const Place& named_at) {
    std::error_code error;
    const fs::path canonical = fs::canonical(path, error);
    if (const auto known = sources_.find(canonical); known != sources_.end()) return &known->second;
    const std::optional<FileKind> kind = kind_of(path);
    if (error) {
        diagnostics_.error(named_at, fmt::format("cannot read {}: {}", path.string(), error.message()));
        return nullptr;
    }
    if (!kind || !fs::is_regular_file(canonical, error)) {
        diagnostics_.error(named_at, fmt::format("{} is not a file of definitions or kernels", path.string()),
                           "their names end in .udop, .h, .c, .hpp, .cpp, .cu, .f90, .f or the like");
        return nullptr;
    }
    SourcePtr file;
    try {
        file = with_plain_spaces(*read_source(path));
    } catch (const Error& failure) {
        diagnostics_.error(named_at, failure.what());
        return nullptr;
    }
    Source& source = sources_[canonical] = {file, *kind, outline_of(file, *kind)};
    // A header that is not beside the file is some library's, or is found through FLAGS.
    for (const std::string_view name : source.outline.includes) {
        const fs::path header = beside(*file, name);
        if (!kind_of(header) || !fs::is_regular_file(header, error)) continue;
        if (Source* included = load(header, place_of(file, name))) {
            source.includes.push_back(included);
            included->includers.push_back(&source);
        }
    }
    return &source;
}

std::vector<const Source*> SourceFiles::gather(const fs::path& path, const Place& named_at) {
    std::vector<const Source*> found;
    if (std::error_code error; fs::is_directory(path, error))
        add_folder(tidy(path), named_at, found);
    else
        add_file(open(tidy(path), named_at), found);
    return found;
}

void SourceFiles::add_folder(const fs::path& folder, const Place& named_at,
                             std::vector<const Source*>& found) {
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
            add_folder(entry, named_at, found);
        }
    }
}

void SourceFiles::add_file(const Source* source, std::vector<const Source*>& found) {
    if (source == nullptr || !gathered_.insert(source).second) return;
    for (const Source* included : source->includes) add_file(included, found);
    found.push_back(source);
}

}  // namespace udop
