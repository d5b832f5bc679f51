#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/expression.hpp"
#include "model/diagnostic.hpp"

namespace udop {

/// A line of a block that declares something. Its views lie in the block's file.
struct Directive {
    std::string_view keyword;  ///< "PARAM", "+", "@".
    std::string_view text;     ///< What follows the keyword, trimmed.
};

/// A `UDOP` or `KERNEL` block, sorted into description and directives but not yet understood.
struct AnnotationBlock {
    SourcePtr file;
    bool is_kernel = false;
    std::string_view name;
    std::string description;
    std::vector<Directive> directives;
    bool faulty = false;  ///< One of its lines was reported and left out.

    [[nodiscard]] Place place(std::string_view piece) const;
    /// Throws DiagnosticError.
    [[noreturn]] void fail(std::string_view piece, std::string message, std::string hint = {}) const;
    /// Throws DiagnosticError on a syntax error.
    [[nodiscard]] Expression expression(std::string_view piece) const;
    /// The value of an expression without names. Throws DiagnosticError.
    [[nodiscard]] Value constant(std::string_view piece) const;
    /// An expression whose names are all among `known`, which `what` describes. Throws DiagnosticError.
    [[nodiscard]] Expression expression_over(std::string_view piece, const std::vector<std::string>& known,
                                             std::string_view what) const;

    /// Calls `read` on each directive with one of the keywords, in order, and reports what it throws.
    void for_each(std::initializer_list<std::string_view> keywords, Diagnostics& diagnostics,
                  const std::function<void(const Directive&)>& read) const;
};

/// Finds the blocks in a file's `///` lines. Each line is given as the view that follows its slashes.
std::vector<AnnotationBlock> read_blocks(const SourcePtr& file,
                                         const std::vector<std::string_view>& comment_lines,
                                         Diagnostics& diagnostics);

/// Runs `step`, and reports the DiagnosticError that it may throw.
void attempt(Diagnostics& diagnostics, const std::function<void()>& step);
/// Throws DiagnosticError.
[[noreturn]] void fail(Place place, std::string message, std::string hint = {});

}  // namespace udop
