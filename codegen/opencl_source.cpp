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

class Includer {
public:
    explicit Includer(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

    std::string expand(const fs::path& file) {
        // Only a guard could end a cycle, and it would leave the file empty.
        if (text::contains(open_, file)) return "";
        open_.push_back(file);
        const SourcePtr source = read_source(file);
        const std::string name = c_string(file.native());
        std::string expanded = fmt::format("#line 1 {}\n", name);
        bool is_once = false;
        long number = 1;
        for (const std::string_view line : text::lines(source->text)) {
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
        else
            source.options += (source.options.empty() ? "" : " ") + *flag;
    }
    source.text = Includer(std::move(folders)).expand(kernel.file);
    return source;
}

}  // namespace udop
