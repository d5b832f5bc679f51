#include "embedder/claims.hpp"

namespace udop {

void add_claims(const Problem& problem, const Schedule& /*schedule*/, Plan& plan) {
    for (const int host : plan.cluster_hosts) {
        const HostGroup& group = *problem.hardware.hosts[host].group;
        plan.claims.push_back({.kind = group.kind,
                               .partition = group.partition,
                               .constraint = group.constraint,
                               .has_unknown_sizes = true,
                               .memory = group.memory});
    }
    for (const Stage& stage : plan.program.stages) {
        for (const Worker& worker : stage.workers) {
            HostClaim& claim = plan.claims[worker.host];
            claim.cores = std::max(claim.cores, worker.core + 1);
            claim.gpus = std::max(claim.gpus, worker.gpu + 1);
        }
    }
}

}  // namespace udop
