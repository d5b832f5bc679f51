#pragma once

#include "cltrace/report/pictures.hpp"

namespace udop::cltrace {

/// The analysis as one HTML file that needs no other.
std::string report_page(const Analysis& analysis, const std::vector<Picture>& pictures);

}  // namespace udop::cltrace
