#pragma once

#include <utility>
#include <vector>

namespace udop::cltrace {

/// The most counted vertices of which none leads to another. The graph has no cycle.
int width_of(const std::vector<bool>& is_counted, const std::vector<std::pair<int, int>>& arcs);

}  // namespace udop::cltrace
