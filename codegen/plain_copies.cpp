#include "codegen/plain_copies.hpp"

#include <fmt/format.h>

#include "codegen/text.hpp"
#include "model/library/source_files.hpp"

namespace udop {
namespace {

bool is_in_fortran(const std::filesystem::path& file) {
    return is_fortran(kind_of(file).value_or(FileKind::header));
}

}  // namespace

std::optional<std::string> plain_copy_name(const Variant& variant, const std::filesystem::path& file) {
    if (!variant.kernel->plain_copies.contains(file)) return std::nullopt;
    // C's copies lie as their originals do, so that they include each other. Fortran's name must fit 72 columns.
    const std::string name = variant.name + ".plain" + file.lexically_normal().string();
    return is_in_fortran(file) ? fmt::format("{:016x}.plain", std::hash<std::string>()(name)) : name;
}

std::vector<ProjectFile> plain_copy_files(const Variant& variant) {
    std::vector<ProjectFile> files;
    for (const auto& [file, source] : variant.kernel->plain_copies) {
        const char* marker = is_in_fortran(file) ? "# 1" : "#line 1";  // Messages name the original.
        files.push_back({"adapters/" + plain_copy_name(variant, file).value(),
                         fmt::format("{} {}\n{}", marker, c_string(file.native()), source->text)});
    }
    return files;
}

}  // namespace udop
