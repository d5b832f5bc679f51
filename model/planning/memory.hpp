#pragma once

#include <vector>

#include "model/planning/layout.hpp"

namespace udop {

/// The bytes in each memory, by `Hardware::memory_index`, when each link holds one token. A token that is
/// made where it is used counts once. One whose shape is fixed only at run time does not count.
std::vector<double> memory_use(const Problem& problem, const std::vector<Layout>& layouts);

/// By how many bytes the memories overflow, in all.
double memory_excess(const Problem& problem, const std::vector<Layout>& layouts);

/// Throws DiagnosticError if a memory overflows, saying which and by how much.
void require_memory(const Problem& problem, const std::vector<Layout>& layouts);

}  // namespace udop
