// Several sweeps over one tile, for one reading of the coefficients. In a step, the first sweep relaxes plane i,
// the second plane i - 1, and so on. A thread has the same four points of every plane in every sweep.
//
// Their coefficients arrive in shared memory, by asynchronous copies that are two planes ahead. The first
// sweep reads them there, and then they wait in registers for the later sweeps. Only the pressure passes
// between threads: between rows through shared memory, and along a row by shuffles.
//
// All threads relax a plane, even where nothing was fetched. What that gives spreads by one point in
// a sweep, and so stays in the tile's margin or beyond the array's rim.
#pragma once

#include "gpu_pace.cuh"
#include "gpu_pass.cuh"
#include "stencil.hpp"

namespace himeno {

template <int Sweeps, bool Aligned>
class Wavefront {
public:
    static_assert(Sweeps <= row_margin);

    static constexpr int shared_bytes(int rows) {
        return rows * sizeof(CoefficientRow) + (rows + 2) * sizeof(PressureRow);
    }

    __device__ Wavefront(const Pass& pass, const Tile& tile, void* shared) : pass_(pass), tile_(tile) {
        const int rows = pass.tiling.rows();
        auto* coefficient_rows = static_cast<CoefficientRow*>(shared);
        coefficients_ = &coefficient_rows[row()][0][0][lane()];
        pressure_ = &reinterpret_cast<PressureRow*>(coefficient_rows + rows)[1 + row()][0][0][lane()];

        j_ = tile.first_row + row();
        k_ = tile.first_column + 4 * lane();
        const auto near_tile = [&](int distance, int dj) {
            return Mask(k_, tile.k.grown(distance, pass.shape.columns),
                        tile.j.grown(distance, pass.shape.rows).has(j_ + dj));
        };
        stored_ = near_tile(0, 0);
        with_coefficients_ = near_tile(margin, 0);
        with_pressure_ = near_tile(Sweeps, 0);
        if (row() == 0 || row() == rows - 1) in_outer_row_ = near_tile(Sweeps, outwards());
        off_rim_ = Mask(k_, interior(pass_.shape.columns), interior(pass_.shape.rows).has(j_));
    }

    // Adds the last sweep's squared residuals at this thread's points to `squares`.
    __device__ void run(Pace& pace, int blocks, double& squares) const {
        const int first = tile_.i.begin - margin, end = first + pass_.tiling.steps();
#pragma unroll 1
        for (int i = first - 4; i < first; i++) {
            fetch_pressure(i + 3);
            fetch_coefficients(i + 2);
        }
        await_all_but_the_last(2);
        __syncthreads();

        Coefficients<Quad> waiting[held] = {};
#pragma unroll 1
        for (int i = first; i < end; i += held) {
            // Unrolled, so that the planes take turns in `waiting` without moving between registers.
#pragma unroll
            for (int turn = 0; turn < held; turn++) {
                pace.begin_step(blocks);
                step(i + turn, waiting, turn, squares);
                pace.end_step();
            }
        }
        __syncthreads();  // The next tile may now overwrite the pressure.
    }

private:
    using Mask = Points<Aligned>;

    static constexpr int margin = Sweeps - 1;
    static constexpr int held = Sweeps > 1 ? Sweeps - 1 : 1;  // Planes of coefficients in registers.
    static constexpr int ring = 4;  // Three planes for a sweep to read, and one on its way.
    static constexpr int coefficient_count = sizeof(Coefficients<Quad>) / sizeof(Quad);

    using CoefficientRow = Quad[2][coefficient_count][row_threads];
    using PressureRow = Quad[Sweeps][ring][row_threads];  // What each sweep reads.

    // Four fetches are under way when a step begins. Oldest first: the pressure of plane i + 1, which has
    // arrived, the coefficients of i, the pressure of i + 2, and the coefficients of i + 1.
    __device__ void step(int i, Coefficients<Quad> (&waiting)[held], int turn, double& squares) const {
        await_all_but_the_last(2);
        relax(0, i, arrived(i), squares);
        await_all_but_the_last(1);
        __syncthreads();
        fetch_pressure(i + 3);
#pragma unroll
        for (int sweep = 1; sweep < Sweeps; sweep++) {
            if (sweep > 1) __syncthreads();
            relax(sweep, i - sweep, waiting[(turn + held - sweep) % held], squares);
        }
        waiting[turn] = arrived(i);
        fetch_coefficients(i + 2);
    }

    __device__ static int row() { return threadIdx.x / row_threads; }
    __device__ static int lane() { return threadIdx.x % row_threads; }
    // The first and last rows also fetch the pressure of the row beyond them.
    __device__ static int outwards() { return row() == 0 ? -1 : 1; }

    __device__ Range planes(int distance) const { return tile_.i.grown(distance, pass_.shape.planes); }
    __device__ static Range interior(int extent) { return {1, extent - 1}; }

    __device__ Quad* pressure(int sweep, int i, int dj) const {
        return pressure_ + ((dj * Sweeps + sweep) * ring + (i & (ring - 1))) * row_threads;
    }

    __device__ Quad* coefficient(int i, int n) const {
        return coefficients_ + ((i & 1) * coefficient_count + n) * row_threads;
    }

    __device__ Coefficients<Quad> arrived(int i) const {
        const auto at = [&](int n) { return *coefficient(i, n); };
        return {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9), at(10), at(11)};
    }

    __device__ static void await_all_but_the_last(int fetches) { __pipeline_wait_prior(fetches); }

    __device__ void fetch_pressure(int i) const {
        const auto fetch = [&](Mask points, int dj) {
            if (planes(Sweeps).has(i) && points.any())
                points.fetch(pass_.p.at(i, j_ + dj, k_), pressure(0, i, dj));
        };
        fetch(with_pressure_, 0);
        fetch(in_outer_row_, outwards());
        __pipeline_commit();
    }

    __device__ void fetch_coefficients(int i) const {
        int slot = 0;
        const auto fetch = [&](const Array<const float>& array, int components) {
            const float* from = array.at(i, j_, k_);
#pragma unroll
            for (int n = 0; n < components; n++, from = array.after(from))
                with_coefficients_.fetch(from, coefficient(i, slot++));
        };
        if (planes(margin).has(i) && with_coefficients_.any()) {
            fetch(pass_.a, 4);
            fetch(pass_.b, 3);
            fetch(pass_.c, 3);
            fetch(pass_.bnd, 1);
            fetch(pass_.wrk, 1);
        }
        __pipeline_commit();
    }

    // The four points one to the left or right. The ends of a row get wrong ones, in its margin.
    __device__ static Quad shifted(Quad here, int dk) {
        if (dk < 0) return {__shfl_up_sync(~0U, here.w, 1), here.x, here.y, here.z};
        if (dk > 0) return {here.y, here.z, here.w, __shfl_down_sync(~0U, here.x, 1)};
        return here;
    }

    __device__ void relax(int sweep, int i, const Coefficients<Quad>& coefficients, double& squares) const {
        if (!planes(margin - sweep).has(i)) return;
        const auto p = [&](int di, int dj, int dk) { return shifted(*pressure(sweep, i + di, dj), dk); };
        const Quad centre = p(0, 0, 0);
        const Quad residual = residual_at(coefficients, p);
        const Quad relaxed = centre + pass_.omega * residual;
        if (sweep < margin) {
            *pressure(sweep + 1, i, 0) =
                (interior(pass_.shape.planes).has(i) ? off_rim_ : Mask()).select(relaxed, centre);
        } else {
            stored_.store(pass_.next.at(i, j_, k_), relaxed);
            const Quad square = stored_.select(residual * residual, Quad(0, 0, 0, 0));
            squares += square.x + square.y + square.z + square.w;
        }
    }

    const Pass& pass_;
    const Tile tile_;
    int j_, k_;
    Quad *coefficients_, *pressure_;  // This thread's first quads in shared memory.
    Mask stored_, with_coefficients_, with_pressure_, in_outer_row_, off_rim_;
};

}  // namespace himeno
