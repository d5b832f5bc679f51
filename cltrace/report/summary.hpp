#pragma once

#include "cltrace/analysis/analysis.hpp"

// The analysis in words, and as JSON.
namespace udop::cltrace {

/// "file:line" of its first command, or empty.
const std::string& line_of(const Finding& finding, const History& history);
/// Its message, and how often it applies.
std::string with_count(const Finding& finding);
/// Sentences on the tasks, the critical path and the split.
std::vector<std::string> overview(const Analysis& analysis);

std::string summary_text(const Analysis& analysis);
std::string summary_json(const Analysis& analysis);

}  // namespace udop::cltrace
