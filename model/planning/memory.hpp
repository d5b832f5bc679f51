#pragma once

#include <vector>

#include "model/planning/layout.hpp"

// Memory is counted for one token on each link, and once where it is made in place. A token whose shape is
// fixed only at run time does not count.
namespace udop {

/// By how many bytes the memories overflow, in all.
double memory_excess(const Problem& problem, const std::vector<Layout>& layouts);

/// Throws DiagnosticError if a memory overflows, saying which and by how much.
void require_memory(const Problem& problem, const std::vector<Layout>& layouts);

}  // namespace udop
