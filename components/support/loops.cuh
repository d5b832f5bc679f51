// Runs formulas on a GPU. Nothing here waits for the device.
#pragma once

#include "launch.cuh"
#include "point_formula.hpp"

namespace components {

constexpr int block_threads = 256;
constexpr long most_blocks = 1024;

// How threads lie over a box: side by side along a row, and over several rows if those are short.
struct Spread {
    dim3 blocks;
    dim3 threads;

    explicit Spread(const Region& box) {
        // Finding a row costs more than a point does, so each thread takes a few points of it.
        constexpr long points_per_thread = 4;
        constexpr long warp = 32;
        const long wanted = greater(box.width() / points_per_thread, lesser(box.width(), warp));
        long across = block_threads;
        while (across > 1 && across / 2 >= wanted) across /= 2;
        const long down = block_threads / across;
        const long along = std::clamp(wanted / across, 1L, most_blocks);
        threads = dim3(across, down);
        blocks = dim3(along, std::clamp((box.rows() + down - 1) / down, 1L, most_blocks / along));
    }
};

__device__ inline int thread_in_block() { return threadIdx.y * blockDim.x + threadIdx.x; }

// Calls `visit(first, x)` for this thread's points under a Spread.
template <class Visitor>
__device__ void visit_own_points(const Region& box, Visitor visit) {
    const long rows = box.rows();
    const long width = box.width();
    for (long number = blockIdx.y * blockDim.y + threadIdx.y; number < rows;
         number += gridDim.y * blockDim.y) {
        const Index first = box.row(number);
        for (long x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x)
            visit(first, x);
    }
}

// The threads' values are combined along a fixed tree, so every run has the same bits.
template <class Reduction, class Value>
__device__ Value reduce_block(const Value& value) {
    __shared__ alignas(Value) char room[block_threads * sizeof(Value)];  // A complex Value has a constructor.
    Value* const values = reinterpret_cast<Value*>(room);
    const int self = thread_in_block();
    values[self] = value;
    __syncthreads();
    for (int half = block_threads / 2; half > 0; half /= 2) {
        if (self < half) values[self] = Reduction::combine(values[self], values[self + half]);
        __syncthreads();
    }
    return values[0];
}

template <class Formula>
__global__ void __launch_bounds__(block_threads) evaluate_points(Region box, Formula formula) {
    visit_own_points(box, formula);
}

template <class Reduction, class Formula, class Value>
__global__ void __launch_bounds__(block_threads) reduce_points(Region box, Formula formula, Value* partials) {
    Value value = Reduction::identity();
    visit_own_points(
        box, [&](const Index& first, long x) { value = Reduction::combine(value, formula(first, x)); });
    value = reduce_block<Reduction>(value);
    if (thread_in_block() == 0) partials[blockIdx.y * gridDim.x + blockIdx.x] = value;
}

template <class Reduction, class Value>
__global__ void reduce_partials(const Value* partials, int count, Reduction reduction) {
    Value value = Reduction::identity();
    for (int i = threadIdx.x; i < count; i += block_threads) value = Reduction::combine(value, partials[i]);
    value = reduce_block<Reduction>(value);
    if (threadIdx.x == 0) reduction.store(value);
}

// What a worker that reduces keeps on the device: a slot for each block's result.
class Partials {
public:
    Partials() { slots_.reserve(most_blocks); }

    template <class Value>
    [[nodiscard]] Value* as() const {
        static_assert(sizeof(Value) <= sizeof(double2));
        return reinterpret_cast<Value*>(slots_.data());
    }

private:
    DeviceBuffer<double2> slots_;
};

inline void make_partials(Partials** state) { *state = new Partials; }
inline void free_partials(Partials* state) { delete state; }

template <class Formula>
void for_each(cudaStream_t stream, const Region& box, const Formula& formula) {
    const Region rows = formula.fold(box);
    const Spread spread(rows);
    evaluate_points<<<spread.blocks, spread.threads, 0, stream>>>(rows, formula);
}

template <class Formula, class Reduction>
void reduce(cudaStream_t stream, const Partials& partials, const Region& box, const Formula& formula,
            const Reduction& reduction) {
    const Region rows = formula.fold(box);
    const Spread spread(rows);
    auto* const slots = partials.as<typename Reduction::Value>();
    reduce_points<Reduction><<<spread.blocks, spread.threads, 0, stream>>>(rows, formula, slots);
    reduce_partials<<<1, block_threads, 0, stream>>>(slots, spread.blocks.x * spread.blocks.y, reduction);
}

}  // namespace components
