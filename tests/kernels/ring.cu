#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "ring.hpp"

namespace {

struct Words {
    uint32_t bias;
    uint32_t ticks;
};

struct Worker {
    Words* words;
    cudaStream_t stream;
    uint32_t calls;
};

void insist(cudaError_t status) {
    if (status != cudaSuccess) std::abort();
}

// The bias stays 1 as long as the host and the GPU have counted alike.
__global__ void tick(Words* words, uint32_t calls) { words->bias = 1 + calls - ++words->ticks; }

template <int Steps>
__global__ void step(const uint32_t* u, uint32_t* next, uint32_t* total, const Words* words, uint32_t extra,
                     long begin, long end) {
    for (long i = begin + threadIdx.x; i < end; i += blockDim.x)
        atomicAdd(total, next[i] = ring_point<Steps>(u + i, words->bias + extra));
}

}  // namespace

int ring_setup(void** state, cudaStream_t stream) {
    auto* worker = new Worker{nullptr, stream, 0};
    *state = worker;
    const Words start{1, 0};
    insist(cudaMalloc(&worker->words, sizeof start));
    insist(cudaMemcpy(worker->words, &start, sizeof start, cudaMemcpyHostToDevice));
    return 0;
}

void ring_finish(void* state) {
    auto* worker = static_cast<Worker*>(state);
    std::printf("%u calls\n", worker->calls);
    insist(cudaFree(worker->words));
    delete worker;
}

/// KERNEL ring_cuda
/// > Ring
/// @cuda
/// STEPS 2
/// SETUP ring_setup
/// FINISH ring_finish
void ring_cuda(const uint32_t* u, uint32_t* next, uint32_t* total, const char* habit, long steps,
               long N_begin, long N_end, void* state, cudaStream_t stream) {
    Worker& worker = *static_cast<Worker*>(state);
    worker.calls++;
    const std::string_view does = habit;
    const uint32_t one = 1;
    if (does == "keeps_stream") stream = worker.stream;
    if (does == "waits") insist(cudaStreamSynchronize(stream));
    if (does == "uses_default_stream") insist(cudaMemset(&worker.words->ticks, 0, sizeof one));
    if (does == "counts_calls") tick<<<1, 1, 0, stream>>>(worker.words, worker.calls);
    if (does == "uploads")
        insist(cudaMemcpyAsync(&worker.words->bias, &one, sizeof one, cudaMemcpyHostToDevice, stream));
    if (does == "allocates") {
        void* scratch = nullptr;
        insist(cudaMallocAsync(&scratch, 64, stream));
        insist(cudaFreeAsync(scratch, stream));
    }
    (steps == 2 ? step<2> : step<1>)<<<1, 256, 0, stream>>>(u, next, total, worker.words, 0, N_begin, N_end);
}

/// KERNEL drifting_ring_cuda
/// Its bias grows with each hundred iterations, so that neighbouring calls look alike.
/// > Ring
/// @cuda
/// SETUP ring_setup
/// FINISH ring_finish
void drifting_ring_cuda(const uint32_t* u, uint32_t* next, uint32_t* total, long iteration, long N_begin,
                        long N_end, void* state, cudaStream_t stream) {
    Worker& worker = *static_cast<Worker*>(state);
    worker.calls++;
    step<1><<<1, 256, 0, stream>>>(u, next, total, worker.words, iteration / 100, N_begin, N_end);
}
