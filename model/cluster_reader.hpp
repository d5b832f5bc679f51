#pragma once

#include <optional>

#include "model/cluster.hpp"

namespace udop {

/// Reads the text of a cluster file, which need not be on disk. Gives nothing if it reported an error.
std::optional<Cluster> read_cluster(SourcePtr file, Diagnostics& diagnostics);

}  // namespace udop
