#include "base/settings.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/error_testing.hpp"

namespace udop {
namespace {

using Kind = ParameterType::Kind;

TEST(Settings, ConvertsToTheDeclaredType) {
    EXPECT_EQ(convert(1e3, {Kind::number, ElementType::int16}), Value(1000L));
    EXPECT_EQ(convert(1L, {Kind::number, ElementType::float32}), Value(1.0));
    EXPECT_EQ(convert(1L, {Kind::boolean}), Value(true));
    EXPECT_EQ(convert(12L, {Kind::string}), Value("12"));
    const std::tuple<Value, ParameterType, std::string> faults[] = {
        {256L, {Kind::number, ElementType::uint8}, "256 does not fit uint8, which holds 0 to 255"},
        {-1L,
         {Kind::number, ElementType::uint64},
         "-1 does not fit uint64, which holds 0 to 9223372036854775807"},
        {0L, {Kind::number, ElementType::int64, 1}, "it must be at least 1, not 0"},
        {2.5, {Kind::number, ElementType::int32}, "expected an integer, but found 2.5"},
        {1e39, {Kind::number, ElementType::float32}, "1e+39 does not fit float"},
        {2L, {Kind::boolean}, "expected true or false, but found 2"},
    };
    for (const auto& fault : faults)
        EXPECT_EQ(fault_of([&] { return convert(std::get<0>(fault), std::get<1>(fault)); }),
                  std::get<2>(fault));
}

TEST(Settings, Interpolates) {
    const Lookup lookup = [](std::string_view name) {
        return name == "n" ? std::optional<Value>(7L) : std::nullopt;
    };
    EXPECT_EQ(interpolate("$a $(b) ${n}${n} $${n} $", lookup), "$a $(b) 77 ${n} $");
    EXPECT_EQ(fault_of([&] { return interpolate("${m}", lookup); }), "unknown name 'm'");
    EXPECT_EQ(fault_of([&] { return interpolate("${n", lookup); }),
              "'${' has no closing '}'; write $${ for the text");
}

class Launch : public testing::Test {
protected:
    std::string set(const std::vector<Assignment>& assignments) {
        return fault_of([&] { apply_assignments(settings_, assignments, "/here"); });
    }
    Value operator[](const std::string& name) const {
        return std::ranges::find(settings_, name, &Setting::name)->value;
    }

private:
    std::vector<Setting> settings_ = {
        {.name = "n", .value = 8L, .fixed_because = "it decides a shape"},
        {.name = "sweeps", .value = 3L},
        {.name = "stem", .type = {Kind::string}, .value = "u", .folder = "/graph"},
        {"a.loop.count", {Kind::number, ElementType::int64, 1}, 6L, "2*sweeps", {{"sweeps", 1}}},
        {"first.path", {Kind::path}, "/graph/u.npy", "${stem}.npy", {{"stem", 2}}, "/graph/sub"},
        {"second.path", {Kind::path}, "/graph/sub/out/u", "out/${stem}", {{"stem", 2}}, "/graph/sub"},
    };
};

TEST_F(Launch, ReachesWhatDependsOnAChange) {
    ASSERT_EQ(set({{"sweeps", "1"}, {"sweeps", "n+2"}, {"stem", "my v"}, {"n", "8"}}), "no fault");
    EXPECT_EQ((*this)["a.loop.count"], Value(20L));
    EXPECT_EQ((*this)["first.path"], Value("/here/my v.npy"));
    EXPECT_EQ((*this)["second.path"], Value("/graph/sub/out/my v"));
    ASSERT_EQ(set({{"second.path", "w.npy"}}), "no fault");
    EXPECT_EQ((*this)["second.path"], Value("/here/w.npy"));
}

TEST_F(Launch, RefusesAndChangesNothing) {
    EXPECT_EQ(set({{"n", "9"}}),
              "cannot change n at launch, since it decides a shape; compile again with this --set");
    EXPECT_EQ(set({{"sweeps", "0"}}), "cannot set a.loop.count: it must be at least 1, not 0");
    EXPECT_EQ(set({{"sweeps", "many"}}), "cannot set sweeps: unknown name 'many'");
    EXPECT_EQ(set({{"sweeps", ""}}),
              "cannot set sweeps: expected a number or a name, but found the end of the expression");
    EXPECT_EQ(
        set({{"sweep", "1"}}),
        "--set sweep: no parameter of this name can change at launch; these can: sweeps, stem, a.loop.count, "
        "first.path, second.path");
    EXPECT_EQ((*this)["sweeps"], Value(3L));
}

}  // namespace
}  // namespace udop
