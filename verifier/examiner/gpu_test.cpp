#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <numeric>

#include "verifier/examiner/exam.hpp"

namespace udop::examiner {
namespace {
using testing::ElementsAre, testing::IsEmpty;

/// As on a real GPU, the host cannot touch its memory, and nothing is copied before it has to be.
class SealedDevice final : public Device {
public:
    std::byte* allocate(std::size_t bytes) override {
        void* memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return sizes_.emplace(static_cast<std::byte*>(memory), bytes).first->first;
    }
    void release(std::byte* memory) noexcept override { munmap(memory, sizes_.extract(memory).mapped()); }
    void copy(const StridedCopy& copy) override {
        EXPECT_EQ(copy.rows * copy.planes, 1);
        queue_.emplace_back([copy] { std::memcpy(copy.to, copy.from, copy.width); });
    }
    void zero(std::byte* memory, std::size_t bytes) override {
        queue_.emplace_back([=] { std::memset(memory, 0, bytes); });
    }
    void launch(const std::function<void(void*)>& enqueue, Timed /*timed*/) override {
        queue_.emplace_back([&] { enqueue(this); });
        synchronize();
    }
    void synchronize() override {
        if (queue_.empty()) return;
        for (const auto& [memory, bytes] : sizes_) mprotect(memory, bytes, PROT_READ | PROT_WRITE);
        for (const std::function<void()>& work : std::exchange(queue_, {})) work();
        for (const auto& [memory, bytes] : sizes_) mprotect(memory, bytes, PROT_NONE);
    }

private:
    std::map<std::byte*, std::size_t> sizes_;
    std::vector<std::function<void()>> queue_;
};

/// Gets the point of `in` and of `out`, and the sum.
using Formula = std::function<void(int* in, int* out, int& sum)>;

/// `+ int[H][W] in halo(1, zero)`, `- int[H][W] out`, `- int sum reduce(sum)`, `SPLIT H W`.
Node stencil_node() {
    const auto grid = [](const char* name, long halo) {
        Port port{name, ElementType::int32, {{Expression::parse("H"), 0}, {Expression::parse("W"), 1}}};
        for (Axis& axis : port.axes) {
            axis.halo = halo;
            axis.boundary = halo > 0 ? Boundary::zero : Boundary::closed;
        }
        return port;
    };
    Node node{.name = "stencil"};
    node.inputs = {grid("in", 1)};
    node.outputs = {grid("out", 0), {.name = "sum", .type = ElementType::int32, .reduction = Reduction::sum}};
    node.dimensions = {{"H", 5}, {"W", 9}};
    node.split = {0, 1};
    node.pure = true;
    return node;
}

KernelCode kernel_of(const Formula& formula) {
    return {.fire = [formula](udop_call* call) {
        const auto at = [](const udop_array& array, long y, long x) {
            return static_cast<int*>(array.origin) + y * array.stride[0] + x;
        };
        for (long y = call->begin[0]; y < call->end[0]; y++)
            for (long x = call->begin[1]; x < call->end[1]; x++)
                formula(at(call->inputs[0], y, x), at(call->outputs[0], y, x),
                        *static_cast<int*>(call->outputs[1].origin));
        return 0;
    }};
}

class OnGpu : public testing::Test {
protected:
    void SetUp() override {
        std::string name = testing::TempDir() + "examiner-XXXXXX";
        ASSERT_NE(mkdtemp(name.data()), nullptr);
        folder_ = name;
    }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    std::vector<Fault> faults_of(const Formula& formula) {
        Memory host, gpu(std::make_unique<SealedDevice>());
        Journal journal(folder_, 1);
        const Brief brief{.subjects = {{.node = 0, .on_gpu = true, .parts = {1, 1}}}, .time_limit = 100};
        Examinee examinee({.nodes = {stencil_node()}}, brief, 0, {kernel_of(formula)}, host, gpu, journal);

        const BlockPtr image = allocate_block(host, ElementType::int32, {{-1, -1}, {6, 10}});
        for_each_row(image->box(), [&](const Point& first, long length) {
            const std::span row = row_of<int>(*image, first, length);
            std::iota(row.begin(), row.end(), 100 * first[0]);
        });
        Specimen specimen{.firing = {.extents = {5, 9}}, .domain = Box::of_shape({5, 9})};
        specimen.firing.inputs = {
            std::make_shared<InputToken>(InputToken{.token = {.shape = {5, 9}}, .blocks = {image}})};
        specimen.firing.shapes = resolve_shapes(examinee.node, specimen.firing.extents);
        make_pure_exam(examinee)->examine(specimen, Depth::full);

        std::vector<Fault> faults;
        for (const Finding& finding : journal.report().findings) faults.push_back(finding.fault);
        return faults;
    }

private:
    std::filesystem::path folder_;
};

TEST_F(OnGpu, ARightKernelPasses) {
    EXPECT_THAT(faults_of([](int* in, int* out, int& sum) { sum += * out = in[-1] + in[1]; }), IsEmpty());
}

TEST_F(OnGpu, AMinimumDoesNotHideAStrayRead) {
    EXPECT_THAT(faults_of([](int* in, int* out, int&) { *out = std::min(in[0], in[2]); }),
                ElementsAre(Fault::senses_surroundings));
}

TEST_F(OnGpu, StrayWritesAreFound) {
    EXPECT_THAT(faults_of([](int*, int* out, int&) { out[0] = out[1] = 1; }),
                ElementsAre(Fault::writes_outside_box));
    EXPECT_THAT(faults_of([](int* in, int* out, int&) { *out = ++*in; }), ElementsAre(Fault::writes_input));
}

TEST_F(OnGpu, UnwrittenOutputIsFound) {
    EXPECT_THAT(faults_of([](int*, int*, int&) {}), ElementsAre(Fault::leaves_unwritten));
}

TEST_F(OnGpu, AnOverwrittenSumIsFound) {
    EXPECT_THAT(faults_of([](int* in, int* out, int& sum) { sum = *out = *in; }),
                testing::Contains(Fault::overwrites_reduction));
}

}  // namespace
}  // namespace udop::examiner
