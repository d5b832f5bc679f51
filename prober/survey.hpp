#pragma once

#include "model/cluster.hpp"
#include "prober/errands.hpp"

// Hosts describe themselves by running `udopc probe`. Each function throws Error, which names those that did not.
namespace udop {

/// The cluster of these hosts, which mpirun reaches.
Cluster survey_hosts(const std::vector<std::string>& names, Access access, const ProbeSetting& setting);

/// The cluster of the partition that `access` names, or of the default one. One node of each kind is asked. The
/// groups have their nodes' real names.
Cluster survey_partition(Access access, const ProbeSetting& setting);

/// The names in a host file of Open MPI, MPICH or PBS.
std::vector<std::string> read_host_file(const std::filesystem::path& path);

}  // namespace udop
