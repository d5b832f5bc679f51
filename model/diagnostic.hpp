#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"

namespace udop {

/// A user's file, as UTF-8 with plain newlines.
struct SourceFile {
    /// As messages show it: relative to the working folder where it was given so.
    std::filesystem::path path;
    std::string text;
};
using SourcePtr = std::shared_ptr<const SourceFile>;

/// Drops a byte-order mark, and converts UTF-16 and CRLF. Throws Error.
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

enum class Severity { error, warning };

struct Diagnostic {
    Place place;
    std::string message;
    std::string hint;
    std::string node;  ///< What the editor marks, where the message is about a node or its port.
    std::string port;
    Severity severity = Severity::error;
};

/// Collects a pass's findings, so that the user gets them all at once.
class Diagnostics {
public:
    /// Drops an exact repeat, as from a subgraph used twice.
    void add(Diagnostic diagnostic);
    void error(Place place, std::string message, std::string hint = {});
    void warning(Place place, std::string message, std::string hint = {});

    [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
    [[nodiscard]] std::size_t error_count() const;
    [[nodiscard]] bool has_errors() const { return error_count() > 0; }

private:
    std::vector<Diagnostic> all_;
};

/// Thrown by a pass that cannot go on after one finding. `what()` is the rendered diagnostic.
class DiagnosticError : public Error {
public:
    explicit DiagnosticError(Diagnostic diagnostic);
    [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

/// `file:line:column: error: message`, the source line with a caret, and the hint. Ends in a newline.
std::string render(const Diagnostic& diagnostic);
std::string render(const Diagnostics& diagnostics);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> closest_spelling(std::string_view name,
                                            const std::vector<std::string>& candidates);

/// "did you mean 'Show'?" if a candidate is close to `name`, else "<intro> a, b, c", or nothing for none.
std::string spelling_hint(std::string_view name, const std::vector<std::string>& candidates,
                          std::string_view intro);

}  // namespace udop
