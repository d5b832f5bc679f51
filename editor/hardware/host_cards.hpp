#pragma once

#include <QString>
#include <map>
#include <optional>
#include <vector>

#include "editor/run/run_record.hpp"
#include "model/cluster.hpp"

namespace udop::editor {

/// "4 hosts, 32 cores, 4 GPUs".
QString cluster_summary(const Cluster& cluster);

/// A worker on a core or a GPU.
struct Tenant {
    int stage = 0;  ///< Its node's position among the plan's stages.
    int worker = 0;
};
/// By the number of the core or GPU. Idle ones are left out.
using Tenants = std::map<int, std::vector<Tenant>>;

/// One host, or a run of hosts whose cores and GPUs work for the same nodes.
struct HostCard {
    int group = 0;
    int first = 0;  ///< Within the group.
    int hosts = 1;
    QString title;
    Tenants cores;  ///< Of the first host, as are the GPUs.
    Tenants gpus;
};

/// Whether every worker's host, core and GPU is there.
bool fits(const RunRecord& plan, const Cluster& cluster);

/// The cards for a plan that fits. A long run of idle hosts always shares one; with `fold`, any run does.
std::vector<HostCard> host_cards(const Cluster& cluster, const RunRecord& plan, bool fold);

}  // namespace udop::editor
