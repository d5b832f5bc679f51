#pragma once

#include <filesystem>
#include <optional>

#include "model/candidates.hpp"
#include "model/plan.hpp"

namespace udop {

/// Reads a `--costs` file, and keeps the rows that fit the candidates, the graph and the cluster.
/// Gives nothing if it reported an error.
std::optional<Costs> load_costs(const std::filesystem::path& file, const Application& app,
                                const Candidates& candidates, const Cluster& cluster,
                                Diagnostics& diagnostics);

}  // namespace udop
