#include "runtime/boundary.hpp"

#include <algorithm>
#include <cstring>

namespace udop {
namespace {

/// A patch along one axis.
struct Run {
    long begin = 0;
    long end = 0;
    std::optional<long> offset;
};

long wrap(long position, long period) { return (position % period + period) % period; }

/// The point of the array that a position outside it shows.
std::optional<long> image_of(long position, long extent, Boundary boundary) {
    if (extent == 0) return std::nullopt;
    switch (boundary) {
        case Boundary::clamp:
            return std::clamp(position, 0L, extent - 1);
        case Boundary::periodic:
            return wrap(position, extent);
        case Boundary::mirror: {
            const long period = std::max(2 * (extent - 1), 1L);
            const long phase = wrap(position, period);
            return std::min(phase, period - phase);
        }
        default:
            return std::nullopt;
    }
}

std::vector<Run> runs_along(const Box& box, int axis, long extent, Boundary boundary) {
    std::vector<Run> runs;
    for (long position = box.begin[axis]; position < box.end[axis]; position = runs.back().end) {
        Run run{position, position + 1};
        if (position >= 0 && position < extent) {
            run = {position, std::min(box.end[axis], extent), 0};
        } else if (const std::optional<long> image = image_of(position, extent, boundary)) {
            run.offset = *image - position;
        }
        if (!runs.empty() && runs.back().offset == run.offset) {
            runs.back().end = run.end;
        } else {
            runs.push_back(run);
        }
    }
    return runs;
}

/// The ranges of the array that the runs show, merged where they touch.
std::vector<Run> shown_by(const std::vector<Run>& runs) {
    std::vector<Run> shown;
    for (const Run& run : runs)
        if (run.offset) shown.push_back({run.begin + *run.offset, run.end + *run.offset, 0});
    std::ranges::sort(shown, {}, &Run::begin);

    std::vector<Run> merged;
    for (const Run& run : shown) {
        if (!merged.empty() && run.begin <= merged.back().end) {
            merged.back().end = std::max(merged.back().end, run.end);
        } else {
            merged.push_back(run);
        }
    }
    return merged;
}

/// One patch for each way to take a run from every axis.
std::vector<Patch> combine(const std::vector<std::vector<Run>>& axes) {
    Point counts;
    for (const std::vector<Run>& runs : axes) counts.push_back(std::ssize(runs));

    std::vector<Patch> patches;
    for_each_point(Box::of_shape(counts), [&](const Point& choice) {
        Patch patch{.offset = Point()};
        for (int axis = 0; axis < choice.rank(); axis++) {
            const Run& run = axes[axis][choice[axis]];
            patch.box.begin.push_back(run.begin);
            patch.box.end.push_back(run.end);
            if (!run.offset) patch.offset.reset();
            if (patch.offset) patch.offset->push_back(*run.offset);
        }
        patches.push_back(patch);
    });
    return patches;
}

std::vector<std::vector<Run>> runs_of(const Box& box, const Port& port, const Point& shape) {
    std::vector<std::vector<Run>> axes(box.rank());
    for (int axis = 0; axis < box.rank(); axis++)
        axes[axis] = runs_along(box, axis, shape[axis], port.axes[axis].boundary);
    return axes;
}

void zero_on_host(Block& block, const Box& box) {
    const int last = box.rank() - 1;
    Box rows = box;
    rows.end[last] = rows.begin[last] + 1;
    const std::size_t bytes = box.extent(last) * size_of(block.type());
    for_each_point(rows, [&](const Point& first) { std::memset(block.address(first), 0, bytes); });
}

/// A corner shows a point that an earlier axis has just filled, so each new slab goes through the later axes too.
void show_from_axis(int axis, Block& block, const Box& box, const Port& port, const Point& shape) {
    for (; axis < box.rank(); axis++) {
        const long halo = port.axes[axis].halo, extent = shape[axis];
        const Boundary mode = port.axes[axis].boundary;
        if (halo == 0 || (box.begin[axis] > halo && box.end[axis] < extent - halo)) continue;
        for (long step = -halo; step < halo; step++) {
            const long position = step < 0 ? step : extent + step;
            const long shown =
                image_of(position, extent, mode == Boundary::zero ? Boundary::clamp : mode).value();
            Box slab = box;
            slab.begin[axis] = position;
            slab.end[axis] = position + 1;
            if (shown < box.begin[axis] || shown >= box.end[axis] || !block.box().contains(slab)) continue;
            Point offset = Point::filled(box.rank(), 0);
            offset[axis] = shown - position;
            mode == Boundary::zero ? zero_on_host(block, slab) : copy_box(block, block, slab, offset);
            show_from_axis(axis + 1, block, slab, port, shape);
        }
    }
}

}  // namespace

void show_past_edges(Block& block, const Box& box, const Port& port, const Point& shape) {
    if (!box.empty()) show_from_axis(0, block, box, port, shape);
}

std::vector<Patch> patches_of(const Box& box, const Port& port, const Point& shape) {
    return combine(runs_of(box, port, shape));
}

std::vector<Box> sources_of(const Box& box, const Port& port, const Point& shape) {
    std::vector<std::vector<Run>> axes = runs_of(box, port, shape);
    for (std::vector<Run>& runs : axes) runs = shown_by(runs);
    std::vector<Box> sources;
    for (const Patch& patch : combine(axes)) sources.push_back(patch.box);
    return sources;
}

}  // namespace udop
