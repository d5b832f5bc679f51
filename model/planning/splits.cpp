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

bool runs_form_boxes(const Point& parts, long run) {
    for (int axis = parts.rank() - 1; axis >= 0; axis--) {
        if (parts[axis] % run == 0) return true;
        if (run % parts[axis] != 0) return false;
        run /= parts[axis];
    }
    return true;
}

/// The time of the largest share, in points. A cut costs as much as some layers of points: least across the
/// slowest axis, and most across the fastest, where it shortens every row.
double share_time(const Point& extents, const Point& parts, long per_host) {
    constexpr double slowest_cut = 0.5, middle_cut = 2, fastest_cut = 32, ragged_hosts = 1.5;
    double points = 1;
    double cuts = 0;
    for (int axis = 0; axis < parts.rank(); axis++) {
        const long largest = (std::max(extents[axis], 1L) - 1) / parts[axis] + 1;
        const auto share = static_cast<double>(largest);
        points *= share;
        if (parts[axis] == 1) continue;
        cuts += (axis == 0 ? slowest_cut : axis + 1 < parts.rank() ? middle_cut : fastest_cut) / share;
    }
    const bool one_host = Box::of_shape(parts).volume() <= per_host;
    return points * (1 + cuts) * (one_host || runs_form_boxes(parts, per_host) ? 1 : ragged_hosts);
}

}  // namespace

Verdict check_requirements(const Dataflow& flow, const Node& node, const Kernel& kernel, const Point& parts) {
    return check_requirements(flow, node, kernel.requirements, parts, fixed_extents(node));
}

std::optional<Point> choose_parts(const Dataflow& flow, const Node& node, const Kernel& kernel, long workers,
                                  long per_host) {
    const Point extents = likely_split_extents(node);
    std::optional<Point> best;
    double best_time = 0;
    for (const Point& parts : factorisations(workers, extents.rank())) {
        const double time = share_time(extents, parts, per_host);
        if (best && time >= best_time) continue;
        if (check_requirements(flow, node, kernel, parts) == Verdict::fails) continue;
        best = parts;
        best_time = time;
    }
    return best;
}

}  // namespace udop
