#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <numeric>

#include "udop/pipeline.hpp"

namespace udop::pipeline {

using Ints = std::vector<int>;

inline Ints counting(int count) {
    Ints numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

/// Gives the numbers a few bytes at a time.
inline Pipeline::Reader reader_of(Ints numbers) {
    return [numbers = std::move(numbers), done = std::size_t{0}](void* data, std::size_t room) mutable {
        const std::size_t bytes = std::min({room, numbers.size() * sizeof(int) - done, std::size_t{7}});
        if (bytes > 0) std::memcpy(data, reinterpret_cast<const char*>(numbers.data()) + done, bytes);
        done += bytes;
        return bytes;
    };
}

inline Pipeline::Writer writer_to(Ints& numbers) {
    return [&numbers](const void* data, std::size_t bytes) {
        std::copy_n(static_cast<const int*>(data), bytes / sizeof(int), back_inserter(numbers));
    };
}

inline void add_one(const Pipeline::Blocks& blocks) {
    std::ranges::transform(blocks.input<int>(), blocks.output<int>().begin(), [](int x) { return x + 1; });
}

/// Three PoCL devices, and a program that all tests share, so that it is compiled once.
class PipelineTest : public testing::Test {
protected:
    static constexpr std::size_t width = 4, bytes = width * sizeof(int);

    PipelineTest() {
        setenv("POCL_DEVICES", "pthread pthread pthread", 1);
        setenv("UDOP_OPENCL", "cpu", 1);
    }

    /// Adds the kernels, "in" and "out".
    void start(const Ints& input, Pipeline::Tail tail = Pipeline::Tail::automatic) {
        pipeline.addProgram(R"(
            #define I get_global_id(0)
            __kernel void scale(__global const int* in, __global int* out, int factor) { out[I] = factor * in[I]; }
            __kernel void minus(__global int* out, __global const int* a, __constant int* b) { out[I] = a[I] - b[I]; }
            __kernel void negate(__global int* data) { data[I] = -data[I]; }
            __kernel void scribble(__global int* in, __global int* out) { out[I] = in[I]; in[I] = 0; }
            __kernel void total(__global const int* in, __global int* sum, __local int* spare) { atomic_add(sum, in[I]); }
            typedef float real;
            __kernel void stretch(__global const int* in, __global int* out, real factor) { out[I] = factor * in[I]; }
            __kernel void swapped(__global int* out, __global int* in) { out[I] = in[I]; }
            __kernel void behind(__global const int* in, __global int* out) { out[I] = in[(int)I - 1]; }
            __kernel void ahead(__global const int* in, __global int* out) { out[I] = in[I + 1]; })");
        pipeline.addInputStream("in", reader_of(input)).addOutputStream("out", writer_to(output), tail);
    }

    void chain(const std::vector<std::string>& names) {
        for (std::size_t index = 1; index < names.size(); index++)
            pipeline.connect(names[index - 1], names[index], bytes);
    }

    static std::string failure_of(const std::function<void()>& work) try {
        work();
        return "no error";
    } catch (const Pipeline::Error& error) {
        return error.what();
    }
    std::string failure() {
        return failure_of([&] { pipeline.execute(); });
    }

    Pipeline pipeline;
    Ints output;
};

}  // namespace udop::pipeline
