#include <poll.h>
#include <unistd.h>

#include <array>

#include "pipeline/pipeline_testing.hpp"

namespace udop::pipeline {
namespace {
using testing::AllOf, testing::ContainsRegex, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

Ints times(Ints numbers, int factor) {
    for (int& number : numbers) number *= factor;
    return numbers;
}

TEST_F(PipelineTest, CarriesBlocksAcrossDevicesAndTheHost) {
    start(counting(402));
    pipeline.addKernel("a", "scale", width, {2})
        .addKernel("b", "scale", width, {5.0})
        .addKernel("minus", width)
        .addKernel("plus", add_one);
    chain({"in", "a", "b", "plus", "minus", "out"});
    pipeline.connect("a", "minus", bytes).place("a", 1).place("b", 2).place("minus", 0);
    EXPECT_THAT(pipeline.plan(),
                AllOf(HasSubstr("from device 1"), HasSubstr("a to the host -> a to device 2"),
                      ContainsRegex("\n +([6-9]|[12][0-9]) +16  a to the host -> minus")));
    pipeline.execute();
    Ints expected = times(counting(402), 8);
    for (int& number : expected) number++;
    EXPECT_EQ(output, expected);
}

/// In the host's memory, and in a device's own.
class PlacedPipelineTest : public PipelineTest, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Device, PlacedPipelineTest, testing::Values(0, 1));

TEST_P(PlacedPipelineTest, FeedsBackThroughADelayWithinOneStage) {
    start(counting(40));
    pipeline.addKernel("minus", width).addKernel("negate", width).addKernel("plus", add_one);
    pipeline.connect("in", "minus.a", bytes)
        .connect("negate", "minus.b", bytes, 3)
        .connect("minus", "out", bytes);
    chain({"minus", "plus", "negate"});
    pipeline.place("minus", GetParam());
    EXPECT_THAT(pipeline.plan(), HasSubstr("minus, plus, negate\n"));
    pipeline.execute();
    Ints expected = counting(40);
    for (std::size_t index = 3 * width; index < expected.size(); index++)
        expected[index] += expected[index - 3 * width] + 1;
    EXPECT_EQ(output, expected);
}

TEST_P(PlacedPipelineTest, KeepsASharedBlockFromAKernelThatChangesItsInput) {
    start(counting(40));
    pipeline.addKernel("scribble", width).addKernel("scale", width, {3}).addKernel("minus", width);
    chain({"in", "scale", "minus", "out"});
    chain({"scale", "scribble", "minus"});
    pipeline.place("scale", GetParam()).place("scribble", GetParam()).place("minus", GetParam()).execute();
    EXPECT_EQ(output, Ints(40, 0));
}

TEST_P(PlacedPipelineTest, GivesAConstantWithEveryBlock) {
    const Ints offsets{1, 2, 3, 4};
    start(counting(8));
    pipeline.addConstant("offsets", offsets.data(), bytes)
        .addKernel("minus", width)
        .connect("offsets", "minus.b", bytes);
    chain({"in", "minus", "out"});
    pipeline.place("minus", GetParam()).execute();
    EXPECT_THAT(output, ElementsAre(0, 0, 0, 0, 4, 4, 4, 4));
}

TEST_P(PlacedPipelineTest, ZeroesAnOutputThatAKernelAddsTo) {
    start(Ints(41, 1), Pipeline::Tail::whole);
    pipeline.addKernel("total", Pipeline::Range(width).inGroupsOf(2), {Pipeline::LocalMemory{8}});
    pipeline.connect("in", "total", bytes)
        .connect("total", "out", sizeof(int))
        .place("total", GetParam())
        .execute();
    EXPECT_THAT(output, ElementsAre(4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 1));
}

TEST_F(PipelineTest, AsksHowAShortBlockEndsWhereSizesDiffer) {
    const auto twice = [](const Pipeline::Blocks& blocks) {
        for (std::size_t index = 0; index < 2 * width; index++)
            blocks.output<int>()[index] = blocks.input<int>()[index / 2];
    };
    for (const Pipeline::Tail tail : {Pipeline::Tail::automatic, Pipeline::Tail::proportional}) {
        pipeline = {};
        output.clear();
        start(counting(5), tail);
        pipeline.addKernel("twice", twice).connect("in", "twice", bytes).connect("twice", "out", 2 * bytes);
        if (tail == Pipeline::Tail::automatic) {
            EXPECT_THAT(failure(), HasSubstr("input 'in' ends with 4 bytes of a block of 16"));
            EXPECT_THAT(output, ElementsAre(1, 1, 2, 2, 3, 3, 4, 4));
        } else {
            pipeline.execute();
            EXPECT_THAT(output, ElementsAre(1, 1, 2, 2, 3, 3, 4, 4, 5, 5));
        }
    }
}

TEST_F(PipelineTest, CallsAFunctionOnceForEachBlockAndCanRunAgain) {
    int blocks_left = 0;
    std::vector<long> calls;
    pipeline.addInputStream("in", [&](void*, std::size_t room) { return blocks_left-- > 0 ? room : 0; });
    pipeline.addKernel("count", [&](const Pipeline::Blocks& blocks) { calls.push_back(blocks.index); })
        .connect("in", "count", 1);
    EXPECT_THAT(pipeline.plan(), HasSubstr("the inputs are empty"));
    for (const int blocks : {0, 3, 0, 2}) {
        blocks_left = blocks;
        pipeline.execute();
    }
    EXPECT_THAT(calls, ElementsAre(0, 1, 2, 0, 1));
}

TEST_F(PipelineTest, WritesNothingForAnEmptyInput) {
    start({});
    pipeline.addKernel("negate", width);
    chain({"in", "negate", "out"});
    pipeline.execute();
    EXPECT_THAT(output, IsEmpty());
}

struct Pipe {
    Pipe() { EXPECT_EQ(pipe(ends.data()), 0); }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        for (const int end : ends) close(end);
    }
    void send(const Ints& numbers) const {
        EXPECT_GT(write(ends[1], numbers.data(), numbers.size() * sizeof(int)), 0);
    }

    std::array<int, 2> ends{};
};

TEST_F(PipelineTest, ReportsAClosedOutputWhileTheInputStillWaits) {
    Pipe input, closed;
    input.send(counting(8));
    close(std::exchange(closed.ends[0], -1));
    pipeline.addInputStream("in", input.ends[0])
        .addOutputStream("out", closed.ends[1])
        .addKernel("plus", add_one);
    chain({"in", "plus", "out"});
    EXPECT_EQ(failure(), "cannot write output 'out': its reader has closed it");
}

TEST_F(PipelineTest, EndsWithTheShorterInputThoughTheOtherStaysOpen) {
    const Pipe longer;
    longer.send(times(counting(12), 3));
    start(counting(8));
    pipeline.addInputStream("longer", longer.ends[0]).addKernel("minus", width).connect("in", "minus", bytes);
    chain({"longer", "minus", "out"});
    pipeline.execute();
    EXPECT_EQ(output, times(counting(8), -2));
}

TEST_F(PipelineTest, EndsWithTheShorterInputThoughAnEarlierOneIsIdle) {
    const Pipe idle;
    idle.send(times(counting(8), 3));
    start(counting(8));
    pipeline.addInputStream("idle", idle.ends[0]).addKernel("minus", width).connect("idle", "minus", bytes);
    chain({"in", "minus", "out"});
    pipeline.execute();
    EXPECT_EQ(output, times(counting(8), 2));
}

TEST_F(PipelineTest, RunsEachChainToItsOwnEnd) {
    Ints second, third;
    start(counting(4));
    pipeline.addInputStream("long", reader_of(counting(40))).addOutputStream("second", writer_to(second));
    pipeline.addInputStream("empty", reader_of({})).addOutputStream("third", writer_to(third));
    pipeline.addKernel("a", "scale", width, {2})
        .addKernel("b", "scale", width, {3})
        .place("a", 0)
        .place("b", 0);
    pipeline.addKernel("never", [](const Pipeline::Blocks& /*blocks*/) { FAIL(); });
    chain({"in", "a", "out"});
    chain({"long", "b", "second"});
    chain({"empty", "never", "third"});
    pipeline.execute();
    EXPECT_EQ(output, times(counting(4), 2));
    EXPECT_EQ(second, times(counting(40), 3));
    EXPECT_THAT(third, IsEmpty());
}

TEST_F(PipelineTest, FailsThoughAnOutputIsFull) {
    constexpr std::size_t large = 1 << 20;
    const Pipe unread;
    pipeline.addInputStream("in", [](void* /*data*/, std::size_t room) { return room; });
    pipeline.addOutputStream("out", unread.ends[1]).addKernel("fussy", [&](const Pipeline::Blocks& blocks) {
        pollfd written{unread.ends[0], POLLIN, 0};
        if (blocks.index == 1 && poll(&written, 1, -1) > 0) throw std::range_error("one");
    });
    pipeline.connect("in", "fussy", large).connect("fussy", "out", large);
    EXPECT_THROW(pipeline.execute(), std::range_error);
}

TEST_F(PipelineTest, ConvertsANumberForATypedef) {
    start(counting(8));
    pipeline.addKernel("stretch", width, {3});
    chain({"in", "stretch", "out"});
    pipeline.execute();
    EXPECT_EQ(output, times(counting(8), 3));
}

TEST_F(PipelineTest, PassesOnTheExceptionOfAFunction) {
    start(counting(400));
    pipeline.addKernel("fussy", [](const Pipeline::Blocks& blocks) {
        if (blocks.index == 7) throw std::range_error("seven");
    });
    chain({"in", "fussy", "out"});
    EXPECT_THROW(pipeline.execute(), std::range_error);
}

TEST_F(PipelineTest, NamesAnUnknownKernel) {
    start(counting(4));
    pipeline.addKernel("negat", width);
    chain({"in", "negat", "out"});
    EXPECT_EQ(failure(), "no program has a __kernel function 'negat'; did you mean 'negate'?");
    EXPECT_EQ(failure_of([&] { pipeline.connect("in", "outt", bytes); }),
              "no kernel or stream has been added as 'outt'; did you mean 'out'?");
}

TEST_F(PipelineTest, RefusesWhatDoesNotFitAKernel) {
    struct Case {
        const char* function;
        std::vector<Pipeline::Parameter> parameters;
        std::size_t bytes_in, bytes_out;
        const char* message;
    };
    for (const Case& wrong : std::vector<Case>{
             {"scale",
              {1},
              bytes,
              bytes / 2,
              "kernel 'k' writes outside the 8 bytes that its connection gives 'out'"},
             {"ahead",
              {},
              bytes,
              bytes,
              "kernel 'k' reads outside the 16 bytes that its connection gives 'in'"},
             {"scale",
              {1},
              bytes + 1,
              bytes,
              "takes 'in' in ints of 4 bytes, but its connection has 17 bytes"},
             {"negate", {}, bytes, 2 * bytes, "works in place on 'data', but gets 16 bytes and sends 32"},
             {"minus", {}, bytes, bytes, "has 1 connections in and 1 out for the buffers (out, a, b)"},
             {"scale", {}, bytes, bytes, "is given 0 parameters, but takes 1 besides its buffers: (factor)"},
             {"behind", {}, bytes, bytes, "reads outside the 16 bytes that its connection gives 'in'"},
             {"swapped",
              {},
              bytes,
              bytes,
              "writes 'out', which its connections make an input, and no output"},
             {"total", {Pipeline::LocalMemory{1 << 30}}, bytes, bytes, "bytes of local memory"},
             {"scale", {0.5}, bytes, bytes, "takes 'factor' as int, which cannot hold 0.5"},
             {"total", {8}, bytes, bytes, "needs Pipeline::LocalMemory{bytes} for 'spare'"}}) {
        pipeline = {};
        start(counting(8));
        pipeline.addKernel("k", wrong.function, width, wrong.parameters)
            .connect("in", "k", wrong.bytes_in)
            .connect("k", "out", wrong.bytes_out);
        EXPECT_THAT(failure(), HasSubstr(wrong.message));
    }
}

TEST_F(PipelineTest, RefusesOneStreamInTwoSizes) {
    start(counting(8));
    pipeline.addKernel("plus", add_one).connect("in", "plus", bytes).connect("in", "out", 2 * bytes);
    EXPECT_EQ(failure(),
              "input 'in' sends one block to several readers, but their connections have 16 and 32 bytes");
}

TEST_F(PipelineTest, NamesACycleWithoutADelay) {
    start(counting(8));
    pipeline.addKernel("a", add_one).addKernel("b", add_one).addKernel("c", add_one);
    chain({"in", "a", "b", "c", "a", "out"});
    EXPECT_THAT(failure(), HasSubstr("the cycle a -> b -> c -> a has no delay"));
}

TEST_F(PipelineTest, PointsAtTheLineThatDoesNotBuild) {
    start(counting(8));
    pipeline.addProgram("__kernel void broken(__global int* data) {\n    data[0] = missing;\n}")
        .addKernel("broken", 1);
    chain({"in", "broken", "out"});
    EXPECT_THAT(failure(), HasSubstr("\nprogram 2:2:15: error: use of undeclared identifier 'missing'"));
}

TEST_F(PipelineTest, RefusesBadDescriptionsAtOnce) {
    start(counting(8));
    EXPECT_THAT(failure_of([&] { pipeline.addKernel("in", add_one); }),
                HasSubstr("the name 'in' is taken by input 'in'"));
    EXPECT_THAT(failure_of([&] { pipeline.addInputStream("file", -1); }), HasSubstr("not open for reading"));
    EXPECT_THAT(failure_of([&] { pipeline.addKernel("k", Pipeline::Range(10).inGroupsOf(4)); }),
                HasSubstr("multiple"));
    EXPECT_THAT(failure_of([&] { pipeline.addProgramFile("no/such.cl"); }), HasSubstr("no/such.cl"));
    EXPECT_THAT(failure_of([&] { pipeline.connect("out", "in", bytes); }),
                HasSubstr("nothing comes out of output 'out'"));
    EXPECT_THAT(failure_of([&] { pipeline.connect("in", "out", 0); }), HasSubstr("not 0 bytes"));
    EXPECT_EQ(failure(), "input 'in' is connected to nothing that reads it");
}

}  // namespace
}  // namespace udop::pipeline
