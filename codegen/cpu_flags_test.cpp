#include "codegen/cpu_flags.hpp"

#include <gmock/gmock.h>

namespace udop {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using Strings = std::vector<std::string>;

Strings words_of(const BuildSettings& settings, const std::string& name) {
    for (const Variable& variable : cpu_variables(settings))
        if (variable.name == name) return variable.words;
    return {};
}

TEST(CpuFeatures, KnowSpellingsAndImplications) {
    EXPECT_TRUE(CpuFeatures({"pni", "sse4_1"}).has_all({"sse3", "sse4.1", "ssse3"}));
    EXPECT_TRUE(CpuFeatures({"avx512vl"}).has_all({"avx512f", "avx2", "sse2"}));
    EXPECT_FALSE(CpuFeatures({"avx2"}).has("fma"));
    EXPECT_EQ(CpuFeatures({"asimd"}).architecture(), "arm");
}

TEST(CpuFlags, NameOnlyWhatEveryHostOfAKernelHas) {
    const BuildSettings settings{.architecture = "x86",
                                 .cpus = {CpuFeatures({"sse3", "$(odd)"}), CpuFeatures({"avx2", "bmi2"}),
                                          CpuFeatures({"avx512f", "bmi2"})}};
    EXPECT_THAT(words_of(settings, "CPU_FLAGS"), ElementsAre("-march=x86-64", "-msse3", "-fopenmp-simd"));
    EXPECT_THAT(words_of(settings, variable_for("avx2")), Contains("-mbmi2"));
    EXPECT_THAT(words_of(settings, variable_for("avx2")), Not(Contains("-mavx512f")));
    EXPECT_THAT(words_of({.architecture = "x86"}, "CPU_FLAGS"), Contains("-march=native"));
}

}  // namespace
}  // namespace udop
