#include "codegen/units.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/c_adapter.hpp"
#include "codegen/fortran_adapter.hpp"
#include "codegen/opencl_adapter.hpp"
#include "codegen/plain_copies.hpp"
#include "codegen/text.hpp"
#include "codegen/twin.hpp"
#include "model/library/source_files.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

Language language_of(const fs::path& source) {
    const FileKind kind = kind_of(source).value();
    if (is_fortran(kind)) return Language::fortran;
    return kind == FileKind::c ? Language::c : kind == FileKind::cuda ? Language::cuda : Language::cpp;
}

std::string extension_of(Language language) {
    return language == Language::c ? "c" : language == Language::cpp ? "cpp" : "cu";
}

/// A line in Fortran's own syntax that includes the file, if its name allows one.
std::optional<std::string> fortran_include(const std::string& name, bool is_fixed_form) {
    constexpr std::size_t fixed_columns = 72;
    const char quote = name.find('\'') == std::string::npos ? '\'' : '"';
    std::string line = fmt::format("      include {0}{1}{0}", quote, name);
    if (name.find_first_of({quote, '\n', '\r'}) != std::string::npos ||
        name.find("??") != std::string::npos || (is_fixed_form && line.size() > fixed_columns))
        return std::nullopt;
    return line;
}

/// Only the preprocessor makes gfortran list the files that it reads, so the unit is always preprocessed.
/// A Fortran include line keeps it away from a file that was not written for it.
Unit fortran_unit(const Variant& variant, const fs::path& file, const std::string& stem) {
    const bool preprocessed =
        file.extension().native().starts_with(".F") || std::ranges::count(variant.kernel->flags, "-cpp") > 0;
    const bool is_fixed_form = kind_of(file) == FileKind::fixed_fortran;
    const std::string name = plain_copy_name(variant, file).value_or(file.filename());
    const std::optional<std::string> line =
        preprocessed ? std::nullopt : fortran_include(name, is_fixed_form);
    return {stem + (is_fixed_form ? ".F" : ".F90"), (line ? *line : "#include " + include_name(name)) + '\n',
            Language::fortran, file.parent_path()};
}

Unit source_unit(const Variant& variant, const fs::path& file, Language language, std::size_t index) {
    const std::string stem = fmt::format("adapters/{}.source{}", variant.name, index);
    if (language == Language::fortran) return fortran_unit(variant, file, stem);
    return {stem + "." + extension_of(language), c_inclusion(variant, file, language), language};
}

}  // namespace

std::vector<Unit> units_of(const Variant& variant, const fs::path& prefix) {
    const Kernel& kernel = *variant.kernel;
    std::vector<Unit> units;
    for (const fs::path& file : kernel.sources)
        units.push_back(source_unit(variant, file, language_of(file), units.size()));

    const std::string stem = "adapters/" + variant.name;
    if (kernel.language == Language::opencl)
        return {{stem + ".c", opencl_adapter(variant, prefix), Language::c, {}, true}};
    if (kernel.is_twin) units.push_back({twin_source(variant), "", Language::cuda, {}, true});
    if (kernel.language != Language::fortran) {
        units.push_back(
            {stem + "." + extension_of(kernel.language), c_adapter(variant, prefix), kernel.language});
        return units;
    }
    units.push_back(source_unit(variant, kernel.file, Language::fortran, units.size()));
    units.push_back({stem + ".F90", fortran_adapter(variant, prefix), Language::fortran, {}, true});
    units.push_back({stem + ".c", fortran_caller(variant, prefix), Language::c, {}, true});
    return units;
}

}  // namespace udop
