#include "editor/style/strings.hpp"

#include <gtest/gtest.h>

namespace udop::editor {
namespace {

TEST(Strings, DurationsHaveThreeDigits) {
    EXPECT_EQ(duration_text(12.34).toStdString(), "12.3 s");
    EXPECT_EQ(duration_text(0.99999).toStdString(), "1.00 s");
    EXPECT_EQ(duration_text(0.34).toStdString(), "340 ms");
    EXPECT_EQ(duration_text(2e-6).toStdString(), "2.00 µs");
}

TEST(Strings, MarkupStaysText) {
    EXPECT_EQ(escaped("<b>\n").toStdString(), "&lt;b&gt;<br>");
    EXPECT_EQ(as_caption("R&D\tF1").toStdString(), "R&&D F1");
}

}  // namespace
}  // namespace udop::editor
