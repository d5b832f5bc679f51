#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// Ways to put a user's text into generated files so that it stays text.
namespace udop {

/// A C string literal, with its quotes.
std::string c_string(std::string_view text);
/// What follows #include. Throws Error for the few paths that C cannot name.
std::string include_name(const std::filesystem::path& path);
/// Text that can neither end nor continue a comment, in any language.
std::string comment_text(std::string_view text);
/// ASCII letters, digits and underscores only. Different texts may give the same.
std::string identifier(std::string_view text);
/// One word for the shell, quoted only if it needs to be.
std::string shell_word(std::string_view text);

/// The template of this name from the prefix, with each @NAME@ replaced.
std::string fill_template(const std::filesystem::path& prefix, std::string_view name,
                          const std::map<std::string, std::string>& values = {});

}  // namespace udop
