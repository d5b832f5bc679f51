#include "opencl/build_log.hpp"

#include <gtest/gtest.h>

namespace udop::opencl {
namespace {

TEST(BuildLog, PutsThePlaceFirst) {
    EXPECT_EQ(tidy_log("error: /a b/k.cl:3:7 <Spelling=/a b/k.cl:1:9>: no 'x'\n", ""),
              "\n/a b/k.cl:3:7: error: no 'x'");
}

TEST(BuildLog, FollowsTheMarksThatADriverIgnored) {
    EXPECT_EQ(
        tidy_log("<kernel>:4:2: error: no 'x'\n x;\n", "typedef float T;\n#line 10 \"/a b/k.cl\"\n\n x;\n"),
        "\n/a b/k.cl:11:2: error: no 'x'\n x;");
}

}  // namespace
}  // namespace udop::opencl
