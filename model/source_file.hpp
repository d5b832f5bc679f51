#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace udop {

inline constexpr std::size_t max_source_mebibytes = 64;

/// Finds the line and column of a byte, in a time that depends on neither the text's length nor its lines'.
class TextIndex {
public:
    struct Position {
        int line = 1;
        int column = 1;
    };

    explicit TextIndex(std::string_view text);
    /// `text` is the one that was indexed.
    [[nodiscard]] Position position(std::string_view text, std::size_t offset) const;

private:
    std::vector<Position> milestones_;  ///< At even steps, from the first byte.
};

/// A user's file, as UTF-8 with plain newlines.
struct SourceFile {
    /// As messages show it: relative to the working folder where it was given so.
    std::filesystem::path path;
    std::string text;
    TextIndex index{text};
};
using SourcePtr = std::shared_ptr<const SourceFile>;

/// The bytes of a file that a user wrote, or of a pipe. Throws Error, also past `max_source_mebibytes`.
std::string read_source_bytes(const std::filesystem::path& path);
/// The same without a byte-order mark, and with UTF-16 and CRLF converted.
SourcePtr read_source(const std::filesystem::path& path);

/// Where a message points. Without a file it points nowhere, as for a command-line option.
struct Place {
    SourcePtr file;
    Span span;

    /// Both count from 1. Each character is one column, a tab too.
    [[nodiscard]] int line() const;
    [[nodiscard]] int column() const;
};

/// "file:line:column", or nothing for a place without a file.
std::string to_string(const Place& place);

}  // namespace udop
