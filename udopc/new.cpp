#include "udopc/new.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/files.hpp"
#include "codegen/text.hpp"
#include "model/library/source_files.hpp"
#include "starter/starter.hpp"
#include "udopc/driver.hpp"
#include "udopc/list.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

std::optional<Language> language_by_ending(const fs::path& file) {
    static const std::map<std::optional<FileKind>, Language> languages{{FileKind::c, Language::c},
                                                                       {FileKind::cpp, Language::cpp},
                                                                       {FileKind::cuda, Language::cuda},
                                                                       {FileKind::fortran, Language::fortran},
                                                                       {FileKind::opencl, Language::opencl}};
    const auto found = languages.find(kind_of(file));
    return found == languages.end() ? std::nullopt : std::optional(found->second);
}

Language language_named(const std::string& name) {
    if (name.empty() || name == "c") return Language::c;
    if (name == "cuda") return Language::cuda;
    if (name == "opencl") return Language::opencl;
    return name == "fortran" ? Language::fortran : Language::cpp;
}

Language language_of(const NewFileOptions& options) {
    return options.language.empty() ? language_by_ending(options.output).value_or(Language::c)
                                    : language_named(options.language);
}

void refuse_existing(const fs::path& path) {
    if (std::error_code error; fs::exists(fs::symlink_status(path, error)))
        throw Error(fmt::format("{} exists already, and udopc new replaces nothing", path.string()));
}

void write_new_file(const fs::path& path, const std::string& text) {
    if (std::error_code error;
        path.has_parent_path() && !fs::create_directories(path.parent_path(), error) && error)
        throw Error(fmt::format("cannot write {}: {}", path.string(), error.message()));
    const File file(std::fopen(path.c_str(), "wx"));
    if (!file || std::fputs(text.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0) {
        const std::string reason = std::generic_category().message(errno);
        if (std::error_code error; file) fs::remove(path, error);
        throw Error(fmt::format("cannot write {}: {}", path.string(), reason));
    }
}

/// All or none, since a part would stand in the way of the next attempt.
void write_new_files(const fs::path& folder, const std::vector<ProjectFile>& files) {
    for (const ProjectFile& file : files) refuse_existing(folder / file.path);
    std::vector<fs::path> written;
    try {
        for (const ProjectFile& file : files) {
            write_new_file(folder / file.path, file.contents);
            written.push_back(folder / file.path);
        }
    } catch (const Error&) {
        for (std::error_code ignored; const fs::path& path : written) fs::remove(path, ignored);
        throw;
    }
    for (const fs::path& path : written) fmt::print("{}\n", path.string());
    std::fflush(stdout);  // Before any advice on standard error.
}

void write_source(ProjectFile source, const NewFileOptions& options) {
    if (!options.output.empty()) source.path = options.output;
    write_new_files({}, {source});
}

std::optional<Library> known_udops(const NewFileOptions& options, const Toolchain& toolchain) {
    std::vector<std::string> sources = options.sources;
    if (sources.empty() && fs::exists("graph.json")) sources.emplace_back("graph.json");
    return load_sources(sources, toolchain);
}

/// Any other may be hidden by a new one of its name.
bool is_included(const Component& component) { return !component.udop.builtin && !component.is_standard; }

}  // namespace

std::optional<std::string> find_misuse(const NewFileOptions& options) {
    if (options.output.empty() || language_by_ending(options.output) == language_of(options))
        return std::nullopt;
    return fmt::format("{} does not end as a file in this language must: .c, .cpp, .cu, .f90 or .cl",
                       options.output.string());
}

int create_project(const fs::path& folder, const std::string& language) {
    write_new_files(folder, starter_project(language_named(language), find_toolchain().prefix));
    fmt::print(stderr, "udopc: to run it: cd {} && udopc graph.json --run\n", shell_word(folder.string()));
    return EXIT_SUCCESS;
}

int create_kernel(const std::string& udop, const NewFileOptions& options) {
    const Toolchain toolchain = find_toolchain();
    const std::optional<Library> library = known_udops(options, toolchain);
    if (!library) return EXIT_FAILURE;
    if (!library->contains(udop)) {
        std::vector<std::string> names;
        for (const auto& entry : *library) names.push_back(entry.first);
        const std::optional<std::string> closest = closest_spelling(udop, names);
        throw DiagnosticError({.message = fmt::format("there is no UDOP '{}'", udop),
                               .hint = closest ? fmt::format("did you mean '{}'?", *closest)
                                               : "name the file that declares it with --include"});
    }
    write_source(kernel_skeleton(*library->at(udop), language_of(options), toolchain.prefix), options);
    fmt::print(stderr, "udopc: so far it writes zeros; finish it before a run, as a plan may choose it\n");
    return EXIT_SUCCESS;
}

int create_udop(const UdopForm& form, const NewFileOptions& options) {
    const Toolchain toolchain = find_toolchain();
    const std::optional<Library> library = known_udops(options, toolchain);
    if (!library) return EXIT_FAILURE;
    if (const auto known = library->find(form.name); known != library->end() && is_included(*known->second))
        throw DiagnosticError(
            {.place = known->second->udop.place,
             .message = fmt::format("there is a UDOP {} already", form.name),
             .hint = fmt::format("choose another name, or add to it with 'udopc new kernel {}'", form.name)});
    write_source(udop_skeleton(form, language_of(options), toolchain.prefix), options);
    return EXIT_SUCCESS;
}

}  // namespace udop
