#include "verifier/examiner/boxes.hpp"

#include <random>
#include <set>

namespace udop::examiner {
namespace {

/// A box of at most this shape. `position` runs from 0 at the domain's start to 1 at its end.
template <class Position>
Box place(const Box& domain, const Point& shape, Position position) {
    Box box = domain;
    for (int axis = 0; axis < box.rank(); axis++) {
        const long extent = std::min(shape[axis], domain.extent(axis));
        box.begin[axis] +=
            static_cast<long>(position(axis) * static_cast<double>(domain.extent(axis) - extent));
        box.end[axis] = box.begin[axis] + extent;
    }
    return box;
}

Box centred(const Box& domain, const Point& shape) {
    return place(domain, shape, [](int) { return 0.5; });
}

/// The middle point, the corners, and boxes of prime extents anywhere.
std::vector<Box> probes_of(const Box& domain, unsigned round) {
    constexpr std::array primes{1L, 2L, 3L, 5L, 7L, 11L, 17L, 37L, 67L};
    const int rank = domain.rank();
    const Point point = Point::filled(rank, 1);
    std::vector<Box> probes{centred(domain, point)};
    for_each_point(Box::of_shape(Point::filled(rank, 2)), [&](const Point& corner) {
        probes.push_back(place(domain, point, [&](int axis) { return static_cast<double>(corner[axis]); }));
    });
    std::mt19937 random(round);
    for (const long length : primes) {
        Point shape = Point::filled(rank, length);
        for (int axis = 0; axis + 1 < rank; axis++) shape[axis] = primes.at(random() % 3);
        probes.push_back(
            place(domain, shape, [&](int) { return std::generate_canonical<double, 32>(random); }));
    }
    return probes;
}

/// Each axis in a slab of one, two large uneven parts and a slab of two, from the last box to the first.
std::vector<Box> odd_parts(const Box& domain) {
    std::vector<Box> parts{domain};
    for (int axis = 0; axis < domain.rank(); axis++) {
        const long extent = domain.extent(axis);
        std::set<long> cuts;
        for (const long cut : {0L, 1L, extent / 2 | 1, extent - 2, extent})
            cuts.insert(domain.begin[axis] + std::clamp(cut, 0L, extent));
        std::vector<Box> finer;
        for (Box part : parts) {
            for (auto cut = cuts.rbegin(); std::next(cut) != cuts.rend(); ++cut) {
                part.begin[axis] = *std::next(cut);
                part.end[axis] = *cut;
                finer.push_back(part);
            }
        }
        parts = std::move(finer);
    }
    return parts;
}

/// With so few terms, a sum that is off by one of them cannot pass for rounding.
Cutting point_by_point(const Box& domain) {
    Point shape = Point::filled(domain.rank(), 2);
    shape[domain.rank() - 1] = 19;
    Cutting cutting{.whole = centred(domain, shape), .staging = {Spacing::padded, Poison::pattern}};
    for_each_point(cutting.whole, [&](const Point& at) { cutting.parts.push_back(box_of(at)); });
    return cutting;
}

}  // namespace

Box box_of(const Point& at) { return translate(Box::of_shape(Point::filled(at.rank(), 1)), at); }

std::vector<Box> slabs_of(const Box& box, int axis, long count) {
    count = std::min(count, box.extent(axis));
    std::vector<Box> slabs(count, box);
    for (long slab = 0; slab < count; slab++) {
        slabs[slab].begin[axis] = box.begin[axis] + share_begin(box.extent(axis), count, slab);
        slabs[slab].end[axis] = box.begin[axis] + share_begin(box.extent(axis), count, slab + 1);
    }
    return slabs;
}

Box window_of(const Box& domain) {
    const std::array<Point, max_split_rank> shapes{{{4099}, {31, 131}, {7, 11, 67}, {3, 5, 7, 37}}};
    return centred(domain, shapes.at(domain.rank() - 1));
}

std::vector<Cutting> cuttings_of(const Box& domain, unsigned round) {
    constexpr long most_slabs = 256;
    std::vector<Cutting> cuttings;
    const auto next_poison = [&] {
        return harsh_poisons.at((cuttings.size() + round) % harsh_poisons.size());
    };
    if (domain.rank() > 0) {
        for (const Box& probe : probes_of(domain, round))
            for (const bool flush_end : {false, true})
                cuttings.push_back({probe, {probe}, {Spacing::fenced, next_poison(), flush_end}});
        cuttings.push_back(point_by_point(domain));
    }
    if (domain.volume() > small_domain) {
        cuttings.push_back({domain, odd_parts(domain), {Spacing::padded, Poison::pattern}});
        return cuttings;
    }
    for (const Poison poison : harsh_poisons) {
        cuttings.push_back({domain, {domain}, {Spacing::padded, poison, poison != Poison::high}});
        if (domain.rank() > 0) cuttings.push_back({domain, odd_parts(domain), {Spacing::padded, poison}});
    }
    // Every point lies at the face of a thin slab, whichever way it overreaches.
    for (int axis = 0; axis < domain.rank(); axis++)
        cuttings.push_back({domain, slabs_of(domain, axis, most_slabs), {Spacing::padded, next_poison()}});
    return cuttings;
}

}  // namespace udop::examiner
