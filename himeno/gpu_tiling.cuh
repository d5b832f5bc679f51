// How a pass of several sweeps cuts its box into tiles. A block takes a tile plane by plane along i. Each sweep
// spoils one more point at the sides, so a block also computes a margin that its neighbours own.
#pragma once

#include <algorithm>
#include <climits>

#include "fields.hpp"

namespace himeno {

// A row of a tile is held by half a warp, four points to a thread.
constexpr int row_threads = 16;
constexpr int row_points = 4 * row_threads;
// The first and last threads of a row hold its margin, which is enough for four sweeps.
constexpr int row_margin = 4;

__host__ __device__ constexpr int parts_of(int whole, int part) { return (whole + part - 1) / part; }

struct Shape {
    int planes, rows, columns;
};

struct Range {
    int begin, end;

    __host__ __device__ int size() const { return end - begin; }
    __host__ __device__ bool has(int at) const { return at >= begin && at < end; }

    // Reaches further at both ends, but not out of an array of this extent.
    __host__ __device__ Range grown(int by, int extent) const {
        return {max(begin - by, 0), min(end + by, extent)};
    }

    __device__ Range part(int index, int parts) const {
        const auto start = [&](long n) { return begin + static_cast<int>(n * size() / parts); };
        return {start(index), start(index + 1)};
    }
};

// Windows of one width that cover `covered` and overlap by two margins. They share out `box`, which lies in it.
class Windows {
public:
    Windows() = default;
    Windows(Range box, Range covered, int width, int margin)
        : box_(box),
          first_(covered.begin),
          pitch_(width - 2 * margin),
          margin_(margin),
          count_(std::max(1, parts_of(covered.size() - 2 * margin, pitch_))) {}

    __host__ __device__ int count() const { return count_; }
    __device__ int start(int index) const { return first_ + index * pitch_; }

    __device__ Range share(int index) const {
        return {index == 0 ? box_.begin : start(index) + margin_,
                index == count_ - 1 ? box_.end : start(index + 1) + margin_};
    }

private:
    Range box_;
    int first_, pitch_, margin_, count_;
};

struct Tile {
    Range i, j, k;                // What the block stores.
    int first_row, first_column;  // Where its threads start, margin included.
};

class Tiling {
public:
    // `max_rows` is the most that a block can hold, and `blocks` how many run at once.
    Tiling(const Box& box, Shape shape, int sweeps, int max_rows, int blocks)
        : i_(range(box.i_begin, box.i_end)), margin_(sweeps - 1) {
        constexpr int sector_points = 8;  // Memory is read in sectors of 32 bytes.
        const Range j = range(box.j_begin, box.j_end), k = range(box.k_begin, box.k_end);
        Range columns = k.grown(sweeps, shape.columns);
        columns.begin -= columns.begin % sector_points;
        across_ = Windows(k, columns, row_points, row_margin);

        // Smaller tiles fill the multiprocessors more evenly, but have more margins.
        Tiling best = *this;
        long least = LONG_MAX;
        for (rows_ = max_rows; rows_ > 2 * margin_; rows_ -= 2) {  // Whole warps.
            down_ = Windows(j, j.grown(margin_, shape.rows), rows_, margin_);
            for (deep_ = 1; deep_ <= std::min(i_.size(), blocks); deep_++) {
                if (cost(blocks) >= least) continue;
                least = cost(blocks);
                best = *this;
            }
        }
        *this = best;
    }

    __host__ __device__ int count() const { return across_.count() * down_.count() * deep_; }
    __host__ __device__ int rows() const { return rows_; }
    // Every tile takes as many steps as the deepest needs, so that the blocks can keep pace.
    __host__ __device__ int steps() const { return parts_of(i_.size(), deep_) + 2 * margin_; }

    __device__ Tile operator[](int index) const {
        const int k = index % across_.count(), j = index / across_.count() % down_.count();
        const int i = index / across_.count() / down_.count();
        return {i_.part(i, deep_), down_.share(j), across_.share(k), down_.start(j), across_.start(k)};
    }

private:
    static Range range(long begin, long end) { return {static_cast<int>(begin), static_cast<int>(end)}; }

    long cost(int blocks) const {
        constexpr long steps_to_start = 2;    // A tile waits for its first planes.
        constexpr long rows_of_latency = 12;  // A step waits at its barriers, however few rows it has.
        return parts_of(count(), blocks) * (steps() + steps_to_start) * (rows_ + rows_of_latency);
    }

    Range i_;
    int margin_;
    int rows_ = 0, deep_ = 0;
    Windows across_{}, down_{};  // Along k and j.
};

}  // namespace himeno
