#pragma once

#include <string>
#include <vector>

#include "model/library/block.hpp"

namespace udop {

/// One word of a FLAGS, LINK or SOURCES line.
struct Word {
    std::string text;  ///< Without its quotes.
    Place place;
};

/// Splits at blanks outside quotes, as a shell would, but expands nothing. Throws DiagnosticError.
std::vector<Word> read_words(const AnnotationBlock& block, const Directive& directive);

/// The words of a FLAGS or LINK line, with the paths in them made absolute. Throws DiagnosticError.
std::vector<std::string> read_options(const AnnotationBlock& block, const Directive& directive);

}  // namespace udop
