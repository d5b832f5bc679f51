#include "base/expression.hpp"

#include <gtest/gtest.h>

#include <map>

#include "base/error_testing.hpp"

namespace udop {
namespace {

std::optional<Value> lookup(std::string_view name) {
    static const std::map<std::string_view, Value> values = {
        {"N", 10L},   {"minus", -3L},    {"least", INT64_MIN}, {"rate", 0.5},
        {"two", 2.0}, {"step.on", true}, {"mode", "it's"},
    };
    const auto found = values.find(name);
    return found == values.end() ? std::nullopt : std::optional(found->second);
}

Value evaluate(const std::string& text) { return Expression::parse(text).evaluate(lookup); }

TEST(Expression, Evaluates) {
    const std::pair<std::string, Value> cases[] = {
        {"1 + 2*3", 7L},
        {"(1 + 2)*3", 9L},
        {"0xFE+1", 255L},
        {"0.5f + 25e-2F", 0.75},
        {"10 - 3 - 2", 5L},
        {"1\u00A0+\u202F2", 3L},
        {"N/4 + 1", 3L},
        {"-7/2", -4L},
        {"7/-2", -4L},
        {"-7 % 3", 2L},
        {"7 % -3", -2L},
        {"least % -1", 0L},
        {"-5.5 % 2", 0.5},
        {"N/4.", 2.5},
        {"1e-3*1E+3 - .5", 0.5},
        {"2 - -+1", 3L},
        {"N >= 10 && rate < 1", true},
        {"N <= 9 || !step.on", false},
        {"1 < 2 == 3 > 4", false},
        {"N == 10.0", true},
        {"9007199254740993 > 9007199254740992", true},
        {"nan < 1 || nan >= 1 || nan == nan", false},
        {R"(mode == "it's" && mode != 'x')", true},
        {"(N > 3)*2", 2L},
        {"N && !0", true},
        {"false && 1/0", false},
        {"true || unknown", true},
        {"N < 5 ? 1/0 : N < 20 ? 'mid' : 'high'", "mid"},
        {"min(3, N, 2)", 2L},
        {"max(3, rate)", 3.0},
        {"min(1, nan) < 2", false},
        {"abs(minus) + abs(-rate)", 3.5},
        {"floor(-rate) + 10*ceil(rate) + 100*round(2.5) + trunc(-0.9)", 309L},
        {"pow(3, 39)", 4052555153018976267L},
        {"pow(-2, 63)", INT64_MIN},
        {"pow(2, -1) + sqrt(16) + log2(8) + exp(0)", 8.5},
    };
    for (const auto& [text, value] : cases) {
        EXPECT_EQ(evaluate(text), value) << text;
        EXPECT_EQ(evaluate(Expression::parse(text).text()), value) << text;
        EXPECT_EQ(evaluate(Expression::parse(text).substitute(lookup).text()), value) << text;
    }
}

TEST(Expression, ExplainsFaults) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "0: expected a number or a name, but found the end of the expression"},
        {"(1 + 2", "6: expected ')', but found the end of the expression"},
        {"1 N", "2: expected an operator, but found 'N'"},
        {"2N", "0: '2N' is not a valid number"},
        {"N**2", "1: expected an operator, but found '**'; a power is written pow(x, y)"},
        {"N = 2", "2: expected an operator, but found '='; a comparison is written =="},
        {"N × 2", "2: expected an operator, but found '×'"},
        {"1 < N < 3", "6: comparisons do not chain; write a < b && b < c"},
        {"N ? 1", "5: expected ':', but found the end of the expression"},
        {"'abc\\", "0: this string is never closed"},
        {"1 + sqrt(1, 2)", "4: sqrt takes one argument"},
        {"max(1)", "0: max takes two or more arguments"},
        {"9223372036854775808", "0: '9223372036854775808' does not fit in a 64-bit integer"},
        {std::string(100000, '('),
         "0: this expression is too long: the limit is 1000 numbers, names and signs"},
        {"1 + M", "4: unknown name 'M'"},
        {"1 + N/0", "5: division by zero"},
        {"rate % 0.0", "5: division by zero"},
        {"mode + 1", "5: expected a number, but found the text 'it's'"},
        {"least - 1", "6: the result overflows a 64-bit integer"},
        {"least/-1", "5: the result overflows a 64-bit integer"},
        {"abs(least)", "0: the result overflows a 64-bit integer"},
        {"4294967296*4294967296", "10: the result overflows a 64-bit integer"},
        {"pow(2, 63)", "0: the result overflows a 64-bit integer"},
        {"floor(1e30)", "0: 1e+30 overflows a 64-bit integer"},
    };
    for (const auto& row : cases) EXPECT_EQ(fault_of([&] { return evaluate(row.first); }), row.second);
    EXPECT_TRUE(fault_of([] { return evaluate("sqr(2)"); }).starts_with("0: unknown function 'sqr'; the"));
}

TEST(Expression, PrintsOneWay) {
    EXPECT_EQ(Expression::parse(" ((N) / 2)+1>=32&&x<1e-9").text(), "N/2+1 >= 32 && x < 1e-9");
    EXPECT_EQ(Expression::parse("a - (b - c) * -(d + 1)").text(), "a-(b-c)*-(d+1)");
    EXPECT_EQ(Expression::parse("(a<b)<((c?d:e)?min(1,2):3)").text(),
              "(a < b) < ((c ? d : e) ? min(1, 2) : 3)");
    EXPECT_EQ(Expression::parse("(0)"), Expression());
    EXPECT_EQ(Expression::parse("-4"), Expression(-4));
}

TEST(Expression, SubstitutesOnlyKnownNames) {
    const Expression rest = Expression::parse("H*minus + max(W, H)/two").substitute(lookup);
    EXPECT_EQ(rest.text(), "H*-3+max(W, H)/2.0");
    EXPECT_EQ(rest.names(), (std::vector<std::string>{"H", "W"}));
    EXPECT_EQ(rest.as_name(), std::nullopt);
    EXPECT_EQ(Expression::parse(" H ").as_name(), "H");
}

TEST(Value, Converts) {
    EXPECT_EQ(as_integer(1e6), 1000000);
    EXPECT_EQ(to_string(Value(0.1)), "0.1");
    EXPECT_EQ(to_string(Value(2.0)), "2");
    EXPECT_EQ(fault_of([] { return as_integer(2.5); }), "expected an integer, but found 2.5");
    EXPECT_EQ(fault_of([] { return as_real(true); }), "expected a number, but found true");
    EXPECT_EQ(fault_of([] { return as_bool("yes"); }), "expected true or false, but found the text 'yes'");
}

}  // namespace
}  // namespace udop
