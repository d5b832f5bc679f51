#include "starter/starter.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "model/library/declaration_text.hpp"
#include "starter/skeletons.hpp"

namespace udop {
namespace {

std::vector<const char*> template_folders(Language language) {
    switch (language) {
        case Language::c:
            return {"project", "c"};
        case Language::cpp:
            return {"project", "c++"};
        case Language::cuda:
            return {"project", "c", "cuda"};
        case Language::fortran:
            return {"project", "fortran"};
        case Language::opencl:
            return {"project", "c", "opencl"};
    }
    throw std::logic_error("unknown language");
}

struct Dialect {
    const char* suffix;
    const char* ending;
    const char* comment;
    const char* annotation;
};

Dialect dialect_of(Language language) {
    constexpr std::array<Dialect, 5> dialects{{{"c", ".c", "//", "///"},
                                               {"cpp", ".cpp", "//", "///"},
                                               {"cuda", ".cu", "//", "///"},
                                               {"fortran", ".f90", "!", "!///"},
                                               {"opencl", ".cl", "//", "///"}}};
    return dialects.at(static_cast<int>(language));
}

/// The UDOP's declaration as a plain comment, to have in sight while writing the kernel.
std::string declaration_comment(const Udop& udop, std::string_view marker) {
    std::string comment = fmt::format("{} A kernel for {}. So far it only writes zeros.", marker, udop.name);
    for (const std::string& line : declaration_lines(udop)) comment += fmt::format("\n{}   {}", marker, line);
    return comment;
}

void check_any_rank(const Udop& udop, Language language) {
    const Pack& pack = udop.pack.value();
    const auto mixes_axes = [](const PortDeclaration& port) {
        return port.any_shape && port.axes.size() > 1;
    };
    if (language != Language::cpp && language != Language::cuda)
        throw Error(
            fmt::format("{} takes any number of axes, so its skeletons are in C++ or CUDA", udop.name));
    if (std::ranges::any_of(udop.outputs, mixes_axes) ||
        std::ssize(udop.split) > (pack.first_split == none ? 0 : 1) || udop.formula_parameter() != nullptr)
        throw Error(
            fmt::format("there is no skeleton for {}, which has a formula or other axes beside [{}...]",
                        udop.name, pack.name));
}

ProjectFile skeleton(const Component& component, Language language, const std::string& heading,
                     const std::filesystem::path& prefix) {
    if (component.udop.pack) check_any_rank(component.udop, language);
    FreshNames names(component);
    const Dialect dialect = dialect_of(language);
    const Sketch sketch{component.udop, names.for_kernel(component.udop, dialect.suffix), heading, names};
    return {sketch.name + dialect.ending, language == Language::fortran
                                              ? fortran_skeleton(sketch, prefix)
                                              : c_skeleton(sketch, language, prefix)};
}

}  // namespace

std::vector<ProjectFile> starter_project(Language language, const std::filesystem::path& prefix) {
    std::vector<ProjectFile> files;
    for (const char* folder : template_folders(language))
        for (const auto& entry :
             std::filesystem::directory_iterator(prefix / "share/udop/templates/new" / folder))
            files.push_back({entry.path().stem(), read_file(entry.path())});
    std::ranges::sort(files, {}, &ProjectFile::path);
    return files;
}

ProjectFile kernel_skeleton(const Component& component, Language language,
                            const std::filesystem::path& prefix) {
    if (component.udop.builtin)
        throw Error(fmt::format("{} is built in, and takes no kernel", component.udop.name));
    return skeleton(component, language, declaration_comment(component.udop, dialect_of(language).comment),
                    prefix);
}

ProjectFile udop_skeleton(const UdopForm& form, Language language, const std::filesystem::path& prefix) {
    return skeleton({.udop = read_form(form)}, language, block_text(form, dialect_of(language).annotation),
                    prefix);
}

}  // namespace udop
