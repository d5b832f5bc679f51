#include "embedder/sources.hpp"

#include <cmath>
#include <numeric>

namespace udop {
namespace {

/// The shares along one split dimension, which runs from 0 to 1 and repeats beyond, as a periodic halo sees it.
class Ruler {
public:
    Ruler() = default;
    Ruler(const Pattern& pattern, int split_axis)
        : parts_(pattern.parts[split_axis]),
          cuts_(split_axis == 0 && pattern.hybrid ? &pattern.hybrid->cuts : nullptr) {}

    [[nodiscard]] long parts() const { return parts_; }
    [[nodiscard]] long wrapped(long share) const {
        return share < 0 ? share + parts_ : share >= parts_ ? share - parts_ : share;
    }

    [[nodiscard]] double start_of(long share) const {
        if (cuts_ == nullptr) return static_cast<double>(share) / static_cast<double>(parts_);
        const long turns = (share - wrapped(share)) / parts_;
        return static_cast<double>(turns * cuts_->back() + (*cuts_)[wrapped(share)]) /
               static_cast<double>(cuts_->back());
    }

    [[nodiscard]] long share_at(double position) const {
        if (cuts_ == nullptr) return std::lround(std::floor(position * static_cast<double>(parts_)));
        const double turns = std::floor(position);
        const auto point = static_cast<long>((position - turns) * static_cast<double>(cuts_->back()));
        return std::lround(turns) * parts_ + (std::ranges::upper_bound(*cuts_, point) - cuts_->begin()) - 1;
    }

private:
    long parts_ = 1;
    const std::vector<long>* cuts_ = nullptr;
};

/// The stretch of one axis that is needed, and the producer's shares that it meets.
struct Reach {
    Ruler ruler;
    double begin = 0;
    double end = 1;
    long first_share = 0;
    long shares = 1;

    [[nodiscard]] double overlap(long share) const {
        return std::min(end, ruler.start_of(share + 1)) - std::max(begin, ruler.start_of(share));
    }
};

Reach needed_stretch(const Axis& axis, long extent, const Pattern& consumer, const NodeSite& site) {
    if (axis.split_axis == none || !consumer.is_split()) return {};
    const Ruler ruler(consumer, axis.split_axis);
    const double halo = static_cast<double>(axis.halo) / static_cast<double>(std::max(extent, 1L));
    const double begin = ruler.start_of(site.shares.begin[axis.split_axis]) - halo;
    const double end = ruler.start_of(site.shares.end[axis.split_axis]) + halo;
    if (axis.boundary != Boundary::periodic)
        return {.begin = std::max(begin, 0.0), .end = std::min(end, 1.0)};
    return end - begin < 1 ? Reach{.begin = begin, .end = end} : Reach{};
}

/// Calls `visit(index, weight)` for each index below `count`, or for every few, from a start that `seed` varies.
template <class Visitor>
void for_some(long count, long most, long seed, const Visitor& visit) {
    const long step = (count + most - 1) / most;
    const long start = step > 1 ? seed * 2654435761 / 1024 % step : 0;
    const long taken = (count - start + step - 1) / step;
    for (long index = start; index < count; index += step)
        visit(index, static_cast<double>(count) / static_cast<double>(taken));
}

/// Copy i of p takes the tokens i modulo p. `bytes` is what the site needs of each.
void add_copies(const Pattern& producer, const Pattern& consumer, const NodeSite& site, double bytes,
                long most, std::vector<Supplier>& sources) {
    const long step = std::gcd(producer.workers, consumer.copies());
    const double each = bytes / static_cast<double>(std::lcm(producer.workers, consumer.copies()));
    const long first = consumer.is_split() ? 0 : site.first_worker;
    const long copies = consumer.is_split() ? 1 : site.workers;
    for (long copy = first; copy < first + copies; copy++)
        for_some(producer.workers / step, std::max(most / copies, 1L), copy + site.first_worker,
                 [&](long index, double weight) {
                     sources.push_back({copy % step + index * step, each * weight});
                 });
}

void add_shares(std::span<const Reach> reaches, double bytes, long most, long seed,
                std::vector<Supplier>& sources) {
    long count = 1;
    for (const Reach& reach : reaches) count *= reach.shares;
    for_some(count, most, seed, [&](long index, double weight) {
        Supplier source{0, bytes * weight};
        for (const Reach& reach : reaches) {
            const long share = reach.first_share + index % reach.shares;
            index /= reach.shares;
            source.worker = source.worker * reach.ruler.parts() + reach.ruler.wrapped(share);
            source.bytes *= reach.overlap(share);
        }
        sources.push_back(source);
    });
}

}  // namespace

void find_sources(const Problem& problem, int link, const Pattern& producer, const Pattern& consumer,
                  const NodeSite& site, long most, std::vector<Supplier>& sources) {
    constexpr double rounding = 1e-12;
    const Link& ends = problem.flow.links[link];
    const Port& output = problem.flow.nodes[ends.from.node].outputs[ends.from.port];
    const Port& input = problem.flow.nodes[ends.to.node].inputs[ends.to.port];
    const LinkFacts& facts = problem.links[link];
    sources.clear();

    double bytes = facts.bytes * facts.rate;
    std::array<Reach, max_split_rank> reaches;
    for (int axis = 0; axis < std::ssize(input.axes); axis++) {
        Reach reach = needed_stretch(input.axes[axis], facts.shape[axis], consumer, site);
        const int split_axis = output.axes[axis].split_axis;
        if (split_axis == none || !producer.is_split()) {
            bytes *= reach.end - reach.begin;
            continue;
        }
        reach.ruler = Ruler(producer, split_axis);
        reach.first_share = reach.ruler.share_at(reach.begin + rounding);
        reach.shares = std::max(reach.ruler.share_at(reach.end - rounding) + 1 - reach.first_share, 1L);
        reaches.at(split_axis) = reach;
    }
    if (!producer.is_split()) return add_copies(producer, consumer, site, bytes, most, sources);

    if (!consumer.is_split())
        bytes *= static_cast<double>(site.workers) / static_cast<double>(consumer.workers);
    if (output.reduction)  // Any of the producer's hosts can give the result.
        sources.push_back({site.first_worker * producer.workers / consumer.workers, bytes});
    else
        add_shares(std::span(reaches).first(producer.parts.rank()), bytes, most, site.first_worker, sources);
}

}  // namespace udop
