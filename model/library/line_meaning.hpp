#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/library/block.hpp"

// Tells directives from description. A directive with a slip in it must never pass for description in silence,
// and a sentence must not be refused for starting with a dash or a word in capitals.
namespace udop {

struct LineMeaning {
    enum class Kind {
        prose,
        doubtful,  ///< Taken as prose, with a warning.
        directive,
        mistake,  ///< Meant as a directive, but it is none.
    };
    Kind kind = Kind::prose;
    Directive directive;
    std::string message;
    std::string hint;
};

/// What surrounds a line, and shows whether its words are names in use or plain English.
struct LineContext {
    LineContext(std::string_view file_text, std::span<const std::string_view> block_lines);

    std::string_view file;
    std::string shapes;  ///< All that the block has between square brackets.
    std::vector<std::string_view> type_variables;
};

/// `line` is trimmed, and has lost its slashes.
LineMeaning meaning_of(std::string_view line, const LineContext& context);
/// Whether no ordinary comment would hold this line.
bool is_unmistakable_directive(std::string_view line);
bool belongs_in(std::string_view keyword, bool kernel_block);
/// The line without a closing `// remark`.
std::string_view without_remark(std::string_view line);

}  // namespace udop
