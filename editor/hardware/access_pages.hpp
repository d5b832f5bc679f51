#pragma once

#include "editor/hardware/cluster_fields.hpp"

// The pages of the cluster form that are about all hosts.
namespace udop::editor {

QWidget* make_network_page(ClusterFields& fields);
QWidget* make_slurm_page(ClusterFields& fields);

}  // namespace udop::editor
