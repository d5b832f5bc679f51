#include <atomic>
#include <thread>

#include "runtime/footprint.hpp"
#include "runtime/reduction.hpp"
#include "runtime/skew.hpp"

// Each level's domain is moved forward by its lag, and the result is cut into cells. A cell then needs only those that
// come no later along any axis. The cells along the first axis make a column, and each is one wave of it.
namespace udop {
namespace {

Point grain_of(const Point& tile) {
    constexpr long shortest_long_row = 16 * row_grain;
    Point grain = Point::filled(tile.rank(), 1);
    if (tile[tile.rank() - 1] >= shortest_long_row) grain[tile.rank() - 1] = row_grain;
    return grain;
}

class SkewedTiler final : public Tiler {
public:
    SkewedTiler(const TeamPass& pass, const Box& interior, const std::vector<Spare>& spares)
        : pass_(pass), geometry_(pass.geometry), skew_(plan_skew(pass, spares, grain_of(pass.tile))) {
        Box covered = pass.share;
        for (int level = 0; level < geometry_.level_count(); level++) {
            domains_.push_back(geometry_.domain(level, pass.share));
            cores_.push_back(core_of(level, interior));
            covered = hull(covered, translate(domains_.back(), skew_.lags[level]));
        }
        cut_into_cells(covered);
        for (Queue& queue : queues_)
            queue.columns = std::vector<Column>(Box::of_shape(row_shape(counts_)).volume());
    }

    [[nodiscard]] BlockPtr result(LevelPort output) const override {
        return skew_.blocks[output.level][output.port];
    }

    // A worker waits only for columns that were taken before its own, by workers that are running. So it cannot
    // deadlock, whichever cores are busy with other nodes.
    void compute(int worker, Part part) override {
        Queue& queue = queues_[static_cast<int>(part)];
        LevelCaller caller(pass_, worker);
        try {
            for (long column = 0; (column = queue.next++) < std::ssize(queue.columns) && !has_failed_;)
                compute_column(column, part, caller);
        } catch (...) {
            has_failed_ = true;
            throw;
        }
    }

private:
    struct alignas(64) Column {
        /// The waves that are done, and one more once its reductions are counted.
        std::atomic<long> progress = 0;
    };
    struct Queue {
        std::atomic<long> next = 0;
        std::vector<Column> columns;
    };

    /// What the shell leaves of a level's domain. It widens from level to level, so the shell needs none of it.
    [[nodiscard]] Box core_of(int level, const Box& interior) const {
        if (interior.empty()) return interior;
        Box core = domains_[level];
        for (int axis = 0; axis < core.rank(); axis++) {
            const long lead = skew_.lags.back()[axis] - skew_.lags[level][axis];
            if (interior.begin[axis] > pass_.share.begin[axis])
                core.begin[axis] = interior.begin[axis] + lead;
            if (interior.end[axis] < pass_.share.end[axis]) core.end[axis] = interior.end[axis] - lead;
        }
        return core;
    }

    void cut_into_cells(const Box& covered) {
        const Point grain = grain_of(pass_.tile);
        const Point aligned = geometry_.tile_origin();
        long columns = 1;
        for (int axis = 0; axis < covered.rank(); axis++) {
            origin_.push_back(aligned[axis] +
                              divide_down(covered.begin[axis] - aligned[axis], grain[axis]) * grain[axis]);
            const long extent = std::max(covered.end[axis] - origin_[axis], 1L);
            long count = pass_.tile[axis] == 0 ? 1 : divide_up(extent, pass_.tile[axis]);
            // Along the first axis that has several columns, each worker gets as many.
            if (axis > 0 && columns == 1 && count > 1)
                count = divide_up(count, pass_.workers()) * pass_.workers();
            size_.push_back(divide_up(divide_up(extent, count), grain[axis]) * grain[axis]);
            counts_.push_back(divide_up(extent, size_[axis]));
            if (axis > 0) columns *= counts_[axis];
        }
    }

    void compute_column(long column, Part part, LevelCaller& caller) {
        std::vector<Column>& columns = queues_[static_cast<int>(part)].columns;
        const Point across = row_shape(counts_), strides = dense_strides(across);
        const Point position = unravel(column, across);
        LevelTargets targets = skew_.targets;
        const Partials partials = start_partials(pass_);
        for_each_reduction(
            [&](int level, int output) { targets[level][output].block = partials[level][output].get(); });
        for (long wave = 0; wave < counts_[0]; wave++) {
            for (int axis = 0; axis < position.rank(); axis++)
                if (position[axis] > 0 && !await(columns[column - strides[axis]], wave + 1)) return;
            compute_cell(prepend(wave, position), part, targets, caller);
            columns[column].progress.store(wave + 1, std::memory_order_release);
        }
        // In the columns' order, so that the sums do not depend on who took which.
        if (column > 0 && !await(columns[column - 1], counts_[0] + 1)) return;
        for_each_reduction([&](int level, int output) {
            combine(*geometry_.node(level).outputs[output].reduction, *pass_.partials.front()[level][output],
                    *partials[level][output]);
        });
        columns[column].progress.store(counts_[0] + 1, std::memory_order_release);
    }

    void compute_cell(const Point& position, Part part, const LevelTargets& targets,
                      LevelCaller& caller) const {
        Box cell{origin_, origin_};
        for (int axis = 0; axis < cell.rank(); axis++) {
            cell.begin[axis] += position[axis] * size_[axis];
            cell.end[axis] = cell.begin[axis] + size_[axis];
        }
        for (int level = 0; level < geometry_.level_count(); level++) {
            const Box box = intersect(translate(cell, negate(skew_.lags[level])), domains_[level]);
            const Box core = intersect(box, cores_[level]);
            if (part == Part::rest) {
                caller.compute(level, core, targets, pass_.share);
            } else if (core != box) {
                for (const Box& slab : subtract(box, core)) caller.compute(level, slab, targets, pass_.share);
            }
        }
    }

    template <class Visitor>
    void for_each_reduction(const Visitor& visit) const {
        const Partials& partials = pass_.partials.front();
        for (int level = 0; level < std::ssize(partials); level++)
            for (int output = 0; output < std::ssize(partials[level]); output++)
                if (partials[level][output]) visit(level, output);
    }

    /// False if that will never be. Acquire makes the column's points visible here.
    [[nodiscard]] bool await(const Column& column, long progress) const {
        while (column.progress.load(std::memory_order_acquire) < progress) {
            if (has_failed_) return false;
            std::this_thread::yield();
        }
        return true;
    }

    const TeamPass& pass_;
    const PassGeometry& geometry_;
    Skew skew_;
    std::vector<Box> domains_;  // By level.
    std::vector<Box> cores_;
    Point origin_;  // Of the cells.
    Point size_;
    Point counts_;
    std::array<Queue, 2> queues_;  // By part.
    std::atomic<bool> has_failed_ = false;
};

}  // namespace

std::unique_ptr<Tiler> make_skewed_tiler(const TeamPass& pass, const Box& interior,
                                         const std::vector<Spare>& spares) {
    return std::make_unique<SkewedTiler>(pass, interior, spares);
}

}  // namespace udop
