#pragma once

#include <optional>
#include <vector>

#include "model/planning/layout.hpp"

// Whether a placed schedule fits. It does if it fits with the shortest queues that keep it from deadlock.
namespace udop {

/// By how many bytes the memories overflow, in all.
double memory_excess(const Problem& problem, const std::vector<NodeLayout>& layouts);

/// Says which memory overflows most, and by how much. Nothing if none does.
std::optional<Diagnostic> memory_shortage(const Problem& problem, const std::vector<NodeLayout>& layouts);

/// Throws that as a DiagnosticError, but only if the tokens in hand overflow by themselves. Queues need not fill,
/// and a run may get by without the rest.
void require_memory(const Problem& problem, const std::vector<NodeLayout>& layouts);

/// The capacity of each link. It lets the link's ends run ahead of each other, as far as memory allows.
std::vector<long> queue_capacities(const Problem& problem, const std::vector<NodeLayout>& layouts);

/// The most bytes that each memory holds with these capacities, by `Hardware::memory_index`.
std::vector<double> peak_bytes(const Problem& problem, const std::vector<NodeLayout>& layouts,
                               const std::vector<long>& capacities);

}  // namespace udop
