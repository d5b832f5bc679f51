#pragma once

#include "cltrace/report/pictures.hpp"

// The analysis for a terminal, for programs and for a browser.
namespace udop::cltrace {

std::string summary_text(const Analysis& analysis);
std::string summary_json(const Analysis& analysis);
std::string summary_html(const Analysis& analysis, const std::vector<Picture>& pictures);

}  // namespace udop::cltrace
