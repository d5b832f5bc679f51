#include "codegen/opencl_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "codegen/text.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// What follows "#keyword" on the line, if it is that directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view keyword) {
    line = text::trim(line);
    if (!line.starts_with('#')) return std::nullopt;
    line = text::trim(line.substr(1));
    return line.starts_with(keyword) ? std::optional(text::trim(line.substr(keyword.size()))) : std::nullopt;
}

/// A line break inside a comment ends no directive, so in one it is escaped.
void blank_out(std::string& code, std::size_t start, std::size_t length) {
    const bool is_in_define = code.find("#define", code.rfind('\n', start) + 1) < start;
    for (std::size_t at = start; at < start + length; at++) {
        if (code[at] != '\n')
            code[at] = ' ';
        else if (is_in_define && code[at - 1] == ' ')
            code[at - 1] = '\\';
    }
}

/// With blanks for its comments, so that lines and columns stay.
std::string without_comments(std::string code) {
    for (std::size_t at = 0; at < code.size(); at++) {
        const std::string_view rest = std::string_view(code).substr(at);
        const bool is_block = rest.starts_with("/*"), is_comment = is_block || rest.starts_with("//");
        if (!is_comment && rest[0] != '"' && rest[0] != '\'') continue;
        std::size_t length = 1;
        if (is_block) {
            length = rest.find("*/", 2);
            if (length == std::string_view::npos) break;
            length += 2;
        } else {
            while (length < rest.size() && rest[length] != '\n' && (is_comment || rest[length] != rest[0]))
                length += rest[length] == '\\' ? 2 : 1;
        }
        if (is_comment) blank_out(code, at, std::min(length, rest.size()));
        at += is_comment ? length - 1 : length;
    }
    return code;
}

std::string definition_of(std::string flag) {
    if (const std::size_t equals = flag.find('='); equals != std::string::npos) flag[equals] = ' ';
    return fmt::format("#define {}\n", flag.substr(2));
}

class Includer {
public:
    explicit Includer(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

    std::string expand(const fs::path& file) {
        // Only a guard could end a cycle, and it would leave the file empty.
        if (text::contains(open_, file)) return "";
        open_.push_back(file);
        const std::string code = without_comments(read_source(file)->text);
        const std::string name = c_string(file.native());
        std::string expanded = fmt::format("#line 1 {}\n", name);
        bool is_once = false;
        long number = 1;
        for (const std::string_view line : text::lines(code)) {
            number++;
            if (const std::optional<fs::path> included = find_included(line, file)) {
                expanded += fmt::format("{}#line {} {}\n", expand(*included), number, name);
            } else {
                const bool says_once = directive(line, "pragma") == "once";
                is_once |= says_once;
                expanded += fmt::format("{}\n", says_once ? "" : line);
            }
        }
        open_.pop_back();
        if (!is_once) return expanded;
        const std::size_t guard = guards_.emplace(file, guards_.size()).first->second;
        return fmt::format("#ifndef UDOP_ONCE_{0}\n#define UDOP_ONCE_{0}\n{1}#endif\n", guard, expanded);
    }

private:
    /// A file that is not found is left to the driver, since the line may be switched off.
    [[nodiscard]] std::optional<fs::path> find_included(std::string_view line,
                                                        const fs::path& includer) const {
        const std::string_view rest = directive(line, "include").value_or("");
        if (!rest.starts_with('"') && !rest.starts_with('<')) return std::nullopt;
        const std::string_view name = rest.substr(1, rest.find_first_of("\">", 1) - 1);
        std::vector<fs::path> folders = folders_;
        if (rest.starts_with('"')) folders.insert(folders.begin(), includer.parent_path());
        for (const fs::path& folder : folders)
            if (std::error_code error; fs::is_regular_file(folder / name, error))
                return (folder / name).lexically_normal();
        return std::nullopt;
    }

    std::vector<fs::path> folders_;
    std::vector<fs::path> open_;
    std::map<fs::path, std::size_t> guards_;
};

}  // namespace

OpenClSource opencl_source(const Kernel& kernel) {
    OpenClSource source;
    std::vector<fs::path> folders;
    for (auto flag = kernel.flags.begin(); flag != kernel.flags.end(); ++flag) {
        if (*flag == "-I" && flag + 1 != kernel.flags.end())
            folders.emplace_back(*++flag);
        else if (flag->starts_with("-I"))
            folders.emplace_back(flag->substr(2));
        else if (flag->starts_with("-D") && flag->find_first_of(" \"'") != std::string::npos)
            source.text +=
                definition_of(*flag);  // Drivers split their options at blanks, each in its own way.
        else
            source.options += (source.options.empty() ? "" : " ") + *flag;
    }
    source.text += Includer(std::move(folders)).expand(kernel.file);
    return source;
}

}  // namespace udop
