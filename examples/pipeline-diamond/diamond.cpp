// Runs six OpenCL kernels as a pipeline, and compares the result with a serial run on the host.
//
//     input -> 1 -> 2 -> 4 -> 6 -> output
//               \-> 3 -> 5 -/
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <numeric>
#include <udop/pipeline.hpp>
#include <vector>

namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t block_words = 1 << 18, block_bytes = block_words * sizeof(std::uint32_t);
constexpr int rounds = 64;

// Integers give the same bits on every device. Kernel 3 is a recurrence, which suits a CPU better than a GPU.
constexpr const char* kernels = R"(
uint stir(uint x, uint key, int rounds) {
    for (int round = 0; round < rounds; round++) x = (x ^ x >> 15) * 2654435761u + key;
    return x;
}
__kernel void kernel1(__global const uint* in, __global uint* left, __global uint* right) {
    const size_t i = get_global_id(0);
    left[i] = in[i] + 1;
    right[i] = ~in[i];
}
__kernel void kernel2(__global const uint* in, __global uint* out, int rounds) {
    out[get_global_id(0)] = stir(in[get_global_id(0)], 2, rounds);
}
__kernel void kernel3(__global const uint* in, __global uint* out, uint count) {
    uint state = 0;
    for (uint i = 0; i < count; i++) out[i] = state = stir(state, in[i], 1);
}
__kernel void kernel4(__global const uint* in, __global uint* out, int rounds) {
    out[get_global_id(0)] = stir(in[get_global_id(0)], 4, rounds);
}
__kernel void kernel5(__global const uint* in, __global uint* out, int rounds) {
    out[get_global_id(0)] = stir(in[get_global_id(0)], 5, rounds);
}
__kernel void kernel6(__global const uint* left, __global const uint* right, __global uint* out) {
    out[get_global_id(0)] = left[get_global_id(0)] - right[get_global_id(0)];
})";

Words run_pipeline(const Words& input) {
    Words output;
    const auto read = [&, done = std::size_t{0}](void* data, std::size_t room) mutable {
        const std::size_t words = std::min(room / sizeof input[0], input.size() - done);
        std::memcpy(data, input.data() + done, words * sizeof input[0]);
        done += words;
        return words * sizeof input[0];
    };
    const auto write = [&](const void* data, std::size_t bytes) {
        const auto* words = static_cast<const std::uint32_t*>(data);
        std::copy_n(words, bytes / sizeof *words, back_inserter(output));
    };

    udop::Pipeline pipeline;
    pipeline.addProgram(kernels);
    pipeline.addInputStream("input", read);
    pipeline.addOutputStream("output", write);
    pipeline.addKernel("kernel1", block_words);
    pipeline.addKernel("kernel2", block_words, {rounds});
    pipeline.addKernel("kernel3", 1, {block_words});
    pipeline.addKernel("kernel4", block_words, {rounds});
    pipeline.addKernel("kernel5", block_words, {rounds});
    pipeline.addKernel("kernel6", block_words);
    pipeline.connect("input", "kernel1", block_bytes);
    pipeline.connect("kernel1", "kernel2", block_bytes);
    pipeline.connect("kernel1", "kernel3", block_bytes);
    pipeline.connect("kernel2", "kernel4", block_bytes);
    pipeline.connect("kernel3", "kernel5", block_bytes);
    pipeline.connect("kernel4", "kernel6", block_bytes);
    pipeline.connect("kernel5", "kernel6", block_bytes);
    pipeline.connect("kernel6", "output", block_bytes);
    std::cout << pipeline.plan();
    pipeline.execute();
    return output;
}

std::uint32_t stir(std::uint32_t x, std::uint32_t key, int times) {
    for (int round = 0; round < times; round++) x = (x ^ x >> 15) * 2654435761U + key;
    return x;
}

Words run_serially(const Words& input) {
    Words output;
    std::uint32_t state = 0;
    for (const std::uint32_t word : input) {
        state = stir(output.size() % block_words == 0 ? 0 : state, ~word, 1);
        output.push_back(stir(stir(word + 1, 2, rounds), 4, rounds) - stir(state, 5, rounds));
    }
    return output;
}

}  // namespace

int main() try {
    Words input(12 * block_words + 1000);  // The last block is short.
    std::iota(input.begin(), input.end(), 0);
    const bool agree = run_pipeline(input) == run_serially(input);
    std::cout << (agree ? "the pipeline agrees with the serial run\n"
                        : "the pipeline DIFFERS from the serial run\n");
    return agree ? 0 : 1;
} catch (const udop::Pipeline::Error& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
