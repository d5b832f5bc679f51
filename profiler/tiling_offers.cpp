#include "profiler/tiling_offers.hpp"

#include "model/planning/hardware.hpp"
#include "profiler/caches.hpp"
#include "profiler/tiling_probes.hpp"

namespace udop {
namespace {

/// What a search found, and on what.
struct Finding {
    StoredTiling stored;
    Grid grid;
    long workers = 1;
    bool is_measured = false;  ///< On the kind of host that the whole cluster has.
};

/// An imported row may say anything.
bool suits(const StoredTiling& stored, const Fusable& range, const Grid& grid) {
    const Tiling& tiling = stored.tiling;
    return std::ssize(stored.kernels) == range.size() && tiling.tile.rank() == grid.extents.rank() &&
           tiling.depth <= range.most_depth && range.pin.depth.value_or(tiling.depth) == tiling.depth &&
           range.pin.tile.value_or(tiling.tile) == tiling.tile;
}

std::optional<Finding> recall(const Application& app, const Fusable& range, const HostKinds& kinds,
                              const std::vector<const KindSurvey*>& surveys,
                              const ProfileDatabase& database) {
    std::vector<std::size_t> order = kinds.of_group;
    order.push_back(0);
    for (const std::size_t kind : order) {
        const std::optional<TilingProbe> probe = tiling_probe(app, range, *surveys[kind]);
        const std::optional<StoredTime> row = probe ? database.find(probe->key) : std::nullopt;
        if (!probe || !row || !row->tiling || !suits(*row->tiling, range, probe->space.grid)) continue;
        const bool is_only_kind = std::ranges::count(kinds.of_group, kind) == std::ssize(kinds.of_group);
        return Finding{*row->tiling, probe->space.grid, probe->space.workers, is_only_kind && row->seconds};
    }
    return std::nullopt;
}

class Offerer {
public:
    Offerer(const Application& app, const Fusable& range, const Cluster& cluster, const Caches& caches,
            const Costs& costs)
        : app_(app), range_(range), cores_(fewest_cores(cluster)), caches_(caches), costs_(costs) {}

    [[nodiscard]] std::optional<FusedCost> found(const Finding& finding, int node,
                                                 const Pattern& pattern) const {
        const StoredTiling& stored = finding.stored;
        FusedCost offer{fusion(stored.tiling), stored.ratio, !finding.is_measured};
        if (pattern.kernel->name != stored.kernels[node - range_.first_node]) {
            // Another kernel did worse, or was not tried.
            offer.ratio = std::max(offer.ratio, 1.0);
            offer.estimated = true;
        }
        if (pattern.workers == finding.workers) return offer;

        const Grid part = part_on_a_host(finding.grid, pattern.parts, cores_);
        if (part.extents != finding.grid.extents && !overflows_caches(part, pattern)) return std::nullopt;
        offer.estimated = true;
        if (!keeps_busy(stored.tiling, part, on_a_host(pattern))) {
            Fusable as_deep = range_;
            as_deep.pin.depth = stored.tiling.depth;
            offer.fusion.tiling = modelled_tiling(as_deep, part, on_a_host(pattern), caches_);
        }
        return offer;
    }

    [[nodiscard]] std::optional<FusedCost> modelled(const Pattern& pattern) const {
        const Grid part = part_on_a_host(grid_, pattern.parts, cores_);
        if (!has_fixed_grid(app_.flow, range_) || !overflows_caches(part, pattern)) return std::nullopt;
        const Tiling tiling = modelled_tiling(range_, part, on_a_host(pattern), caches_);
        if (!fits_shared_cache(tiling, part, caches_)) return std::nullopt;
        const double ratio = modelled_ratio(app_.flow, range_, tiling.depth, core_seconds(pattern.workers),
                                            on_a_host(pattern));
        const double twice = recomputed_past_edges(app_.flow, fusion(tiling), grid_, part.extents);
        return FusedCost{fusion(tiling), ratio * (1 + twice), true};
    }

private:
    [[nodiscard]] Fusion fusion(const Tiling& tiling) const {
        return {range_.first_node, range_.end_node, tiling};
    }
    [[nodiscard]] long on_a_host(const Pattern& pattern) const { return std::min(pattern.workers, cores_); }

    /// Without a trial, only so clear a case is believed.
    [[nodiscard]] bool overflows_caches(const Grid& part, const Pattern& pattern) const {
        constexpr double clearly = 2;
        return part.bytes() > caches_.shared * clearly && !fits_own_caches(part, on_a_host(pattern), caches_);
    }

    /// What one iteration of the nodes takes so many cores together.
    [[nodiscard]] double core_seconds(long workers) const {
        double total = 0;
        for (int node = range_.first_node; node < range_.end_node; node++) {
            double least = never;
            for (const Cost& cost : costs_[node])
                if (cost.pattern.workers == workers && !cost.pattern.on_gpu())
                    least = std::min(least, std::ranges::min(cost.group_seconds));
            total += least / app_.origins[node].iterations;
        }
        return total * static_cast<double>(workers);
    }

    const Application& app_;
    const Fusable& range_;
    Grid grid_ = grid_of(app_.flow, range_.first_node, range_.end_node);
    long cores_;
    Caches caches_;
    const Costs& costs_;
};

}  // namespace

void offer_tilings(const Application& app, const Fusable& range, const Cluster& cluster,
                   const HostKinds& kinds, const std::vector<const KindSurvey*>& surveys,
                   const ProfileDatabase& database, Costs& costs) {
    const std::optional<Finding> finding = recall(app, range, kinds, surveys, database);
    const Offerer offerer(app, range, cluster, caches_of(kinds.all[kinds.of_group.front()]), costs);
    for (int node = range.first_node; node < range.end_node; node++)
        for (Cost& cost : costs[node])
            if (!tiling_obstacle(*cost.pattern.kernel))
                cost.fused =
                    finding ? offerer.found(*finding, node, cost.pattern) : offerer.modelled(cost.pattern);
}

}  // namespace udop
