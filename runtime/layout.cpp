#include "runtime/layout.hpp"

#include <stdexcept>

namespace udop {

Layout::Layout(const Program& program)
    : program_(program),
      fusion_of_node_(program.flow.nodes.size()),
      links_from_(program.flow.nodes.size()),
      links_to_(program.flow.nodes.size()) {
    for (const Stage& stage : program.stages) teams_.push_back(form_teams(stage));
    for (const Fusion& fusion : program.fusions) add_fusion(fusion);
    while (gang_of_node_.size() < flow().nodes.size()) add_gang(static_cast<int>(gang_of_node_.size()));

    for (int index = 0; index < std::ssize(flow().links); index++) {
        const Link& link = flow().links[index];
        links_from_[link.from.node].push_back(index);
        links_to_[link.to.node].push_back(index);
        if (link.loop != none || is_fused(link)) continue;
        gangs_[gang_index(link.from.node)].outputs.push_back(index);
        gangs_[gang_index(link.to.node)].inputs.push_back(index);
    }
}

void Layout::add_fusion(const Fusion& fusion) {
    const Stage& first = program_.stages[fusion.first_node];
    for (int node = fusion.first_node; node < fusion.end_node; node++) {
        const Stage& stage = program_.stages[node];
        if (stage.parts != first.parts || stage.workers != first.workers ||
            fusion.tiling.tile.rank() != stage.parts.rank())
            throw std::logic_error(flow().nodes[node].name + " is not split as its fusion is");
        fusion_of_node_[node] = &fusion;
    }
}

bool Layout::is_fused(const Link& link) const {
    const Fusion* fusion = fusion_of(link.to.node);
    return fusion != nullptr && fusion == fusion_of(link.from.node) && !link.carry &&
           link.loop == flow().nodes[link.to.node].loop;
}

void Layout::add_gang(int first_node) {
    GangLayout gang{.first_node = first_node, .loop = outermost_loop(flow(), first_node)};
    const Fusion* fusion = fusion_of(first_node);
    gang.end_node = fusion != nullptr ? fusion->end_node : first_node + 1;
    if (gang.loop != none) gang.end_node = flow().loops[gang.loop].end_node;

    std::vector<std::vector<Team>> lanes(teams_[first_node].size());
    for (int node = first_node; node < gang.end_node; node++) {
        if (lanes.empty() || teams_[node].size() != lanes.size())
            throw std::logic_error(flow().nodes[node].name + " has no workers, or copies inside a loop");
        for (std::size_t lane = 0; lane < lanes.size(); lane++)
            lanes[lane].insert(lanes[lane].end(), teams_[node][lane].begin(), teams_[node][lane].end());
    }
    for (const std::vector<Team>& teams : lanes) gang.lane_hosts.push_back(hosts_of(teams));

    gang_of_node_.resize(gang.end_node, static_cast<int>(gangs_.size()));
    gangs_.push_back(std::move(gang));
}

int Layout::steering_core(const GangLayout& gang, int lane, int host) const {
    for (int node = gang.first_node; node < gang.end_node; node++) {
        for (const Team& team : teams(node, lane))
            if (team.host == host) return program_.stages[node].workers[team.workers.front()].core;
    }
    throw std::logic_error("the gang has no worker on this host");
}

}  // namespace udop
