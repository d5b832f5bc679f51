#pragma once

#include <vector>

#include "model/planning/problem.hpp"
#include "model/schedule.hpp"

namespace udop {

/// A run of a node's workers that use one memory, a host's or one GPU's, and whose shares form a box.
struct NodeSite {
    int host = 0;
    int gpu = none;
    long first_worker = 0;
    long workers = 0;
    Box shares;  ///< Of rank 0 without SPLIT.
};

/// Where one node's tokens are.
struct NodeLayout {
    const Pattern* pattern = nullptr;
    const std::vector<Worker>* workers = nullptr;
    std::vector<NodeSite> sites;  ///< In order of host.
    int hosts = 0;
    const Cost* cost = nullptr;

    /// Null unless the node runs tile by tile.
    [[nodiscard]] const Fusion* fusion() const {
        return cost != nullptr && cost->fused ? &cost->fused->fusion : nullptr;
    }
};

/// It refers to both.
NodeLayout lay_out(const Cost& cost, const std::vector<Worker>& workers);

/// The pattern's seconds on the slowest of the hosts that it is placed on, for which the others wait.
double seconds_on(const Hardware& hardware, const Cost& cost, const std::vector<Worker>& workers);

/// One for each node of a schedule whose workers are placed. They refer to the schedule.
std::vector<NodeLayout> lay_out(const Schedule& schedule);

/// The nodes and the iterations that the node's hosts compute from one exchange to the next: those of its fusion, or
/// of one call of its STEPS kernel. Nothing if that is one iteration of the node alone.
std::optional<Fusion> pass_of(const Problem& problem, int node, const NodeLayout& layout);

/// Whether a link's data passes from one fused node to the next, tile by tile. `end` is the layout of either.
bool stays_in_fusion(const Dataflow& flow, const Link& link, const NodeLayout& end);

/// What one of a consumer's sites needs of a link's data, and how much of that its producer makes nearby.
/// All are fractions of a token, averaged over the stream.
struct Supply {
    double needed = 0;
    double on_host = 0;
    double in_memory = 0;

    [[nodiscard]] double from_other_hosts() const { return missing(on_host); }
    [[nodiscard]] double from_other_memories() const { return missing(in_memory); }

private:
    [[nodiscard]] double missing(double found) const;
};

enum class Halos { counted, left_out };

Supply supply_of(const Problem& problem, const std::vector<NodeLayout>& layouts, int link,
                 const NodeSite& site, Halos halos);

Supply supply_of(const Problem& problem, int link, const NodeLayout& producer, const NodeLayout& consumer,
                 const NodeSite& site, Halos halos);

/// The fraction of a port's array that a site holds of each token it works on, without halos.
double fraction_held(const Port& port, const NodeLayout& layout, const NodeSite& site);

}  // namespace udop
