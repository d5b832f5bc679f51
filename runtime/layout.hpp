#pragma once

#include <vector>

#include "base/program.hpp"
#include "runtime/team.hpp"

namespace udop {

/// An outermost loop, or a fusion or a node outside all loops. Streams join gangs. Inside one, every host goes
/// through the same steps in the same order, as in a hand-written MPI program.
struct GangLayout {
    int first_node = 0;
    int end_node = 0;
    int loop = none;
    /// The hosts of each lane, its leader first. Lanes are copies of the gang that take its tokens in turn.
    std::vector<std::vector<int>> lane_hosts;
    std::vector<int> inputs;  ///< Links that are streams.
    std::vector<int> outputs;

    [[nodiscard]] int lanes() const { return static_cast<int>(lane_hosts.size()); }
};

/// Who works with whom: what every host derives from the program, and so all agree on.
class Layout {
public:
    explicit Layout(const Program& program);

    [[nodiscard]] const Program& program() const { return program_; }
    [[nodiscard]] const Dataflow& flow() const { return program_.flow; }
    [[nodiscard]] const std::vector<GangLayout>& gangs() const { return gangs_; }
    [[nodiscard]] int gang_index(int node) const { return gang_of_node_[node]; }
    [[nodiscard]] const GangLayout& gang_of(int node) const { return gangs_[gang_index(node)]; }
    [[nodiscard]] const std::vector<Team>& teams(int node, int lane) const { return teams_[node][lane]; }
    /// The links that start at the node, carries included.
    [[nodiscard]] const std::vector<int>& links_from(int node) const { return links_from_[node]; }
    [[nodiscard]] const std::vector<int>& links_to(int node) const { return links_to_[node]; }

    /// Null for a node that fires alone.
    [[nodiscard]] const Fusion* fusion_of(int node) const { return fusion_of_node_[node]; }
    /// Whether the link lies inside one iteration of a fusion, so that no token passes over it.
    [[nodiscard]] bool is_fused(const Link& link) const;

    /// That of its loop, or of its first node.
    [[nodiscard]] const std::string& name_of(const GangLayout& gang) const {
        return gang.loop == none ? flow().nodes[gang.first_node].name : flow().loops[gang.loop].name;
    }

    /// The core that steers a lane of a gang on a host: that of its first worker there.
    [[nodiscard]] int steering_core(const GangLayout& gang, int lane, int host) const;

    // A link's channel is its index. The others follow those.
    [[nodiscard]] int crew_channel(int gang) const { return report_channel() + 1 + 2 * gang; }
    [[nodiscard]] int demand_channel(int gang) const { return crew_channel(gang) + 1; }
    [[nodiscard]] int gang_of_channel(int channel) const { return (channel - crew_channel(0)) / 2; }
    [[nodiscard]] int report_channel() const { return static_cast<int>(flow().links.size()); }

private:
    void add_fusion(const Fusion& fusion);
    void add_gang(int first_node);

    const Program& program_;
    std::vector<std::vector<std::vector<Team>>> teams_;
    std::vector<GangLayout> gangs_;
    std::vector<int> gang_of_node_;
    std::vector<const Fusion*> fusion_of_node_;
    std::vector<std::vector<int>> links_from_;
    std::vector<std::vector<int>> links_to_;
};

}  // namespace udop
