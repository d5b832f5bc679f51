#include "model/library/plain_source.hpp"

#include "model/library/c_tokens.hpp"
#include "model/library/fortran_statements.hpp"
#include "model/library/text.hpp"
#include "model/unicode.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;
using namespace text;

std::string with_plain_spaces(std::string_view text, bool in_fortran) {
    std::string plain;
    plain.reserve(text.size());
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); at++) {
        const char byte = text[at];
        if (const std::size_t length = quote == 0 ? blank_length(text.substr(at)) : 0; length > 1) {
            if (!text.substr(at).starts_with("\u200B") && !text.substr(at).starts_with("\uFEFF"))
                plain += ' ';
            at += length - 1;
            continue;
        }
        plain += byte;
        if (byte == '\n' || byte == quote)
            quote = 0;
        else if (quote == 0 && (byte == '"' || (byte == '\'' && in_fortran)))
            quote = byte;
        else if (quote != 0 && byte == '\\' && !in_fortran && at + 1 < text.size())
            plain += text[++at];
    }
    return plain;
}

/// Whether a blank that no compiler takes for one stands outside comments and strings.
bool has_odd_blank_in_code(std::string_view text, FileKind kind) {
    const auto is_odd = [&](std::string_view token) {
        return blank_length(text.substr(token.data() - text.data())) > 1;
    };
    if (!is_fortran(kind)) return std::ranges::any_of(tokenize_c(text).code, is_odd);
    return std::ranges::any_of(
        read_fortran_statements(text, kind == FileKind::fixed_fortran),
        [&](const FortranStatement& statement) { return std::ranges::any_of(statement, is_odd); });
}

/// gfortran knows no lines that end in CR alone.
bool has_lone_return(std::string_view bytes) {
    for (std::size_t at = bytes.find('\r'); at != std::string_view::npos; at = bytes.find('\r', at + 1))
        if (!bytes.substr(at + 1).starts_with('\n')) return true;
    return false;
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

Source read_plain_source(const fs::path& path, FileKind kind) {
    const std::string bytes = read_source_bytes(path);
    const std::string text = to_plain_utf8(bytes);
    Source source{.file = std::make_shared<const SourceFile>(
                      SourceFile{path, with_plain_spaces(text, is_fortran(kind))}),
                  .kind = kind};
    source.needs_plain_copy = is_utf16(bytes) || (is_fortran(kind) && has_lone_return(bytes)) ||
                              (source.file->text != text && has_odd_blank_in_code(text, kind));
    try {
        source.outline = outline_of(source.file, kind);
    } catch (const TextError& error) {
        const Place place{source.file, {error.offset(), 1}};
        throw DiagnosticError({.place = place, .message = error.what()});
    }
    std::ranges::stable_sort(source.outline.functions, {}, &Signature::name);
    return source;
}

std::map<fs::path, SourcePtr> plain_copies_of(std::vector<fs::path> files) {
    std::map<fs::path, SourcePtr> copies;
    while (!files.empty()) {
        const fs::path path = std::move(files.back());
        files.pop_back();
        if (copies.contains(path)) continue;
        const FileKind kind = kind_of(path).value_or(FileKind::header);
        SourcePtr file = read_source(path);
        if (has_odd_blank_in_code(file->text, kind))
            file = std::make_shared<const SourceFile>(
                SourceFile{path, with_plain_spaces(file->text, is_fortran(kind))});
        copies[path] = file;
        if (is_fortran(kind)) continue;
        for (const std::string_view name : tokenize_c(file->text).includes) {
            const fs::path header = absolute_beside(*file, name);
            if (std::error_code error; fs::is_regular_file(header, error)) files.push_back(header);
        }
    }
    return copies;
}

}  // namespace udop
