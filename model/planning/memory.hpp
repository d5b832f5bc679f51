#pragma once

#include <vector>

#include "model/planning/layout.hpp"

// Whether a placed schedule fits. It does if it fits with the shortest queues that keep it from deadlock.
namespace udop {

/// By how many bytes the memories overflow, in all.
double memory_excess(const Problem& problem, const std::vector<Layout>& layouts);

/// Throws DiagnosticError if a memory overflows, saying which and by how much.
void require_memory(const Problem& problem, const std::vector<Layout>& layouts);

/// The capacity of each link. It lets the link's ends run ahead of each other, as far as memory allows.
std::vector<long> queue_capacities(const Problem& problem, const std::vector<Layout>& layouts);

/// The most bytes that each memory holds with these capacities, by `Hardware::memory_index`.
std::vector<double> peak_bytes(const Problem& problem, const std::vector<Layout>& layouts,
                               const std::vector<long>& capacities);

}  // namespace udop
