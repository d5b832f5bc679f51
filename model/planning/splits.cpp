#include "model/planning/splits.hpp"

#include "model/planning/sizes.hpp"

namespace udop {
namespace {

std::vector<long> divisors_of(long number) {
    std::vector<long> divisors;
    for (long divisor = 1; divisor * divisor <= number; divisor++) {
        if (number % divisor != 0) continue;
        divisors.push_back(divisor);
        if (divisor * divisor != number) divisors.push_back(number / divisor);
    }
    std::ranges::sort(divisors, std::greater());
    return divisors;
}

/// Every list of `rank` numbers whose product is `number`, those with large early ones first.
std::vector<Point> factorisations(long number, int rank) {
    const std::vector<long> divisors = divisors_of(number);
    std::vector<Point> lists{Point()};
    for (int axis = 0; axis < rank; axis++) {
        std::vector<Point> longer;
        for (const Point& list : lists) {
            const long left = number / Box::of_shape(list).volume();
            for (const long divisor : divisors) {
                if (axis + 1 < rank ? left % divisor != 0 : divisor != left) continue;
                longer.push_back(list);
                longer.back().push_back(divisor);
            }
        }
        lists = std::move(longer);
    }
    return lists;
}

/// The shares on each axis that a run of so many covers, and whether every such run is a box.
std::pair<Point, bool> shape_of_run(const Point& parts, long run) {
    Point shape = parts;
    bool is_box = true;
    for (int axis = parts.rank() - 1; axis >= 0; axis--) {
        shape[axis] = std::min(parts[axis], run);
        is_box &= std::max(parts[axis], run) % shape[axis] == 0;
        run = (run - 1) / parts[axis] + 1;
    }
    return {shape, is_box};
}

/// Times a node's splits, in units of one point's work, which is taken to be the streaming of its bytes.
class SplitModel {
public:
    SplitModel(const Node& node, long per_host, const Network& network)
        : extents_(likely_split_extents(node)), per_host_(per_host) {
        constexpr double streamed_bytes_per_second = 8e9;
        double bytes = 1;
        for (const Port& port : node.outputs) bytes += likely_bytes(port, node);
        for (const Port& port : node.inputs) bytes += likely_bytes(port, node);
        for (const Port& port : node.inputs)
            for (const Axis& axis : port.axes)
                if (axis.split_axis != none)
                    halo_layers_.at(axis.split_axis) +=
                        2 * static_cast<double>(axis.halo) * likely_bytes(port, node) / bytes;
        network_slowness_ = streamed_bytes_per_second / network.bytes_per_second;
    }

    [[nodiscard]] int rank() const { return extents_.rank(); }

    /// Even without halos, a cut costs as much as some layers of points: least across the slowest axis, and most
    /// across the fastest, where it shortens every row and where a halo is gathered point by point.
    [[nodiscard]] double time(const Point& parts) const {
        constexpr double slowest_cut = 0.5, middle_cut = 2, fastest_cut = 80, gathering = 8,
                         ragged_hosts = 1.5;
        const auto [on_host, is_box] = shape_of_run(parts, per_host_);
        double points = 1;
        double cuts = 0;
        for (int axis = 0; axis < parts.rank(); axis++) {
            const long largest = (std::max(extents_[axis], 1L) - 1) / parts[axis] + 1;
            const auto share = static_cast<double>(largest);
            points *= share;
            if (parts[axis] == 1) continue;
            const bool fastest = axis > 0 && axis + 1 == parts.rank();
            cuts += (axis == 0 ? slowest_cut : fastest ? fastest_cut : middle_cut) / share;
            if (on_host[axis] == parts[axis]) continue;
            // A host's workers share its link, and of two hosts on an axis each has one neighbour.
            const double faces = parts[axis] <= 2 * on_host[axis] ? 0.5 : 1;
            cuts += faces * halo_layers_.at(axis) * (network_slowness_ + (fastest ? gathering : 1)) *
                    static_cast<double>(per_host_) / (share * static_cast<double>(on_host[axis]));
        }
        const bool one_host = Box::of_shape(parts).volume() <= per_host_;
        return points * (1 + cuts) * (one_host || is_box ? 1 : ragged_hosts);
    }

private:
    Point extents_;
    long per_host_;
    std::array<double, max_split_rank> halo_layers_{};  ///< The bytes of both halos, in layers of all ports.
    double network_slowness_ = 1;
};

}  // namespace

Verdict check_requirements(const Dataflow& flow, const Node& node, const Kernel& kernel, const Point& parts) {
    return check_requirements(flow, node, kernel.requirements, parts, fixed_extents(node));
}

std::optional<Point> choose_parts(const Dataflow& flow, const Node& node, const Kernel& kernel, long workers,
                                  long per_host, const Network& network) {
    const SplitModel model(node, per_host, network);
    std::optional<Point> best;
    double best_time = 0;
    for (const Point& parts : factorisations(workers, model.rank())) {
        const double time = model.time(parts);
        if (best && time >= best_time) continue;
        if (check_requirements(flow, node, kernel, parts) == Verdict::fails) continue;
        best = parts;
        best_time = time;
    }
    return best;
}

}  // namespace udop
