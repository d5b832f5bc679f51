#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "base/error.hpp"
#include "model/source_file.hpp"
#include "model/spelling.hpp"

namespace udop {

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
    [[nodiscard]] std::size_t error_count() const { return error_count_; }
    [[nodiscard]] bool has_errors() const { return error_count() > 0; }

private:
    std::vector<Diagnostic> all_;
    std::unordered_set<std::string> findings_;  ///< What tells each of them from the others.
    std::size_t error_count_ = 0;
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

}  // namespace udop
