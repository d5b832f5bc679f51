#include "codegen/units.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/c_adapter.hpp"
#include "codegen/fortran_adapter.hpp"
#include "codegen/opencl_adapter.hpp"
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

/// Only the preprocessor makes gfortran list the files that it reads, so the unit is always preprocessed.
/// A Fortran include line keeps it away from a file that was not written for it.
Unit fortran_unit(const Kernel& kernel, const fs::path& file, const std::string& stem) {
    const bool preprocessed =
        file.extension().native().starts_with(".F") || std::ranges::count(kernel.flags, "-cpp") > 0;
    const std::string name = file.filename().string();
    const char quote = name.find('\'') == std::string::npos ? '\'' : '"';
    return {stem + (kind_of(file) == FileKind::fixed_fortran ? ".F" : ".F90"),
            preprocessed ? fmt::format("#include {}\n", include_name(name))
                         : fmt::format("      include {0}{1}{0}\n", quote, name),
            Language::fortran, file.parent_path()};
}

Unit source_unit(const Variant& variant, const fs::path& file, Language language, std::size_t index) {
    const std::string stem = fmt::format("adapters/{}.source{}", variant.name, index);
    if (language == Language::fortran) return fortran_unit(*variant.kernel, file, stem);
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
