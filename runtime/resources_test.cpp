#include <gtest/gtest.h>

#include <future>

#include "base/error_testing.hpp"
#include "runtime/affinity.hpp"
#include "runtime/assemble.hpp"
#include "runtime/block.hpp"
#include "runtime/locality.hpp"
#include "runtime/team.hpp"

namespace udop {
namespace {

TEST(Memory, ABufferComesBackWithItsTagOnlyForWhoeverAsksForIt) {
    Memory memory;
    const ContentTag tag = fresh_tag();
    memory.acquire(1 << 16)->set_tag(tag);
    EXPECT_EQ(memory.acquire(1 << 16, tag)->tag(), tag);
    EXPECT_EQ(memory.acquire(1 << 16)->tag(), untagged);
    EXPECT_EQ(memory.acquire(1 << 16, tag)->tag(), untagged);
}

TEST(Memory, PaddedRowsAreAlignedWhereKernelsStartAndShareNoCacheSets) {
    Memory memory;
    const Box box{{0, 0, -3}, {2, 4, 1021}};
    const BlockPtr block = allocate_block(memory, ElementType::float32, box, {0, Padding::cache, 1});
    std::set<std::uintptr_t> page_offsets;
    for_each_point({{0, 0, 1}, {2, 2, 2}}, [&](const Point& start) {
        const auto address = reinterpret_cast<std::uintptr_t>(block->address(start));
        EXPECT_EQ(address % Memory::alignment, 0U);
        page_offsets.insert(address % 4096);
    });
    EXPECT_EQ(page_offsets.size(), 4U);
}

TEST(Memory, AReserveKeepsItsBuffersFromOthersUntilItEnds) {
    Memory memory;
    const auto address = [&] { return memory.acquire(1 << 16)->data(); };
    std::optional<Memory::Reserve> reserve(memory);
    const std::byte* const kept = address();
    EXPECT_NE(std::async(std::launch::async, address).get(), kept);
    EXPECT_EQ(address(), kept);
    reserve->close();
    EXPECT_NE(address(), kept);
    reserve.reset();
    EXPECT_EQ(address(), kept);
}

/// Does no work, but notes how it was asked to copy.
class NotingDevice final : public Device {
public:
    explicit NotingDevice(std::string& notes) : notes_(notes) {}

    std::byte* allocate(std::size_t bytes) override { return new std::byte[bytes]; }
    void release(std::byte* memory) noexcept override { delete[] memory; }
    void copy(const StridedCopy& /*copy*/) override { notes_ += "queue "; }
    void zero(std::byte* /*memory*/, std::size_t /*bytes*/) override { queued_++; }
    void launch(const Enqueue& /*enqueue*/, Timed /*timed*/) override { queued_++; }
    void synchronize() override { passed_ = queued_; }

    [[nodiscard]] Mark mark() const override { return queued_; }
    [[nodiscard]] bool has_passed(Mark mark) const override { return mark <= passed_; }
    void transfer(const StridedCopy& /*copy*/, Direction /*direction*/) override { notes_ += "overtake "; }
    std::shared_ptr<void> pin(std::byte* pages, std::size_t /*bytes*/) override {
        notes_ += "pin ";
        return {pages, [&notes = notes_](void*) { notes += "unpin "; }};
    }

private:
    std::string& notes_;
    Mark queued_ = 0;
    Mark passed_ = 0;
};

TEST(Memory, AnUploadOvertakesOnlyIntoAQuietBufferAndTheSecondIsPinned) {
    std::string notes;
    {
        Memory host, gpu(std::make_unique<NotingDevice>(notes));
        const Port port{.name = "in", .axes = {Axis()}};
        const Token token = Token::whole(allocate_block(host, port.type, Box::of_shape({1 << 18})));
        const auto upload = [&] { return assemble(token, {port, Box::of_shape(token.shape), gpu}); };
        upload()->memory().device()->launch({}, {});
        upload();
        upload();
    }
    EXPECT_EQ(notes, "overtake pin queue overtake unpin ");
}

TEST(Memory, LargeFieldsAreAlignedButNotAlike) {
    Memory memory;
    const BlockPtr stacked =
        allocate_block(memory, ElementType::float32, Box::of_shape({2, 1024, 1024}), {1});
    const BlockPtr single = allocate_block(memory, ElementType::float32, Box::of_shape({1024, 1024}));
    std::set<std::uintptr_t> page_offsets;
    for (const std::byte* field :
         {stacked->address({0, 0, 0}), stacked->address({1, 0, 0}), single->data()}) {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(field) % Memory::alignment, 0U);
        page_offsets.insert(reinterpret_cast<std::uintptr_t>(field) % 4096);
    }
    EXPECT_EQ(page_offsets.size(), 3U);
}

TEST(Memory, ASizeThatOverflowsIsAnError) {
    Memory memory;
    EXPECT_EQ(fault_of([&] {
                  return allocate_block(memory, ElementType::int8, Box::of_shape({1L << 32, 1L << 32}));
              }),
              "an array of int8[4294967296][4294967296] is too large");
}

TEST(Memory, AnArrayThatDoesNotFitIsNamedWithItsSize) {
    Memory memory;
    EXPECT_EQ(fault_of([&] {
                  return allocate_block(memory, ElementType::float32, Box::of_shape({1L << 30, 1L << 28}));
              }),
              "the host is out of memory: it has no room for another 1099511627776 MiB, for an array of "
              "float[1073741824][268435456]");
}

TEST(Teams, AHostsWorkersShareArraysAsFarAsTheyFormBoxes) {
    const Stage stage{.parts = {3, 2}, .workers = {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}}};
    const std::vector<Team> teams = form_teams(stage).front();
    std::vector<std::vector<int>> members;
    for (const Team& team : teams) members.push_back(team.workers);
    EXPECT_EQ(members, (std::vector<std::vector<int>>{{0, 1}, {2}, {3, 5}, {4}}));
}

TEST(Affinity, StandInHostsGetProcessorsOfTheirOwnInsideTheMask) {
    const Program program{.stages = {{.workers = {{0, 0}, {1, 0}, {1, 3}}}},
                          .hosts = {"localhost", "localhost"}};
    EXPECT_EQ(plan_affinity(program, 1, {{4, 5, 8, 9}, 4}).processors, (std::map<int, int>{{0, 5}, {3, 8}}));
    EXPECT_TRUE(plan_affinity(program, 1, {{0, 1, 2, 3, 4, 5}, 6}).processors.empty());
    EXPECT_TRUE(plan_affinity(program, 1, {{0, 1}, 2}).oversubscribed);
}

TEST(Affinity, APlanForEveryPhysicalCoreIsPinnedToOneThreadOfEach) {
    const Program program{.stages = {{.workers = {{0, 0}, {0, 1}}}}, .hosts = {"localhost"}};
    EXPECT_EQ(plan_affinity(program, 0, {{0, 2, 1, 3}, 2}).processors, (std::map<int, int>{{0, 0}, {1, 2}}));
}

TEST(Locality, MovingPagesKeepsWhatTheyHold) {
    Memory memory;
    const Box box = Box::of_shape({1 << 20});
    const BlockPtr block = filled_block(memory, ElementType::int64, box, 7L);
    if (!move_to_this_processor({block->data(), sizeof(long) << 20}))
        GTEST_SKIP() << "mbind is not allowed here";
    EXPECT_EQ(std::count(reinterpret_cast<long*>(block->data()),
                         reinterpret_cast<long*>(block->address(box.end)), 7),
              1 << 20);
}

}  // namespace
}  // namespace udop
