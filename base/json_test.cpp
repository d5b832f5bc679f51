#include "base/json.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "base/error_testing.hpp"

namespace udop {
namespace {

TEST(Json, ReadsEveryKind) {
    const Json json = Json::parse(R"({"a": [null, true, -3, 2.5e1, "x"], "b": {}})");
    EXPECT_EQ(json.at("a"), Json(Json::Array{Json(), true, -3, 25.0, "x"}));
    EXPECT_TRUE(json.at("b").object().empty());
    EXPECT_EQ(json.find("c"), nullptr);
}

TEST(Json, TakesCommentsTrailingCommasAndAByteOrderMark) {
    EXPECT_EQ(Json::parse("\xEF\xBB\xBF// one\r\n{\"a\" /* two */ : [1, 2,],} // three"),
              Json::parse(R"({"a": [1, 2]})"));
}

TEST(Json, KeepsThePlaceOfKeysAndValues) {
    const std::string text = R"( { "k\n" : [ 10 , "é" ] /* c */ } )";
    const auto source = [&](Span span) { return text.substr(span.offset, span.length); };
    const Json json = Json::parse(text);
    EXPECT_EQ(source(json.span()), text.substr(1, text.size() - 2));
    EXPECT_EQ(source(json.object()[0].key_span), R"("k\n")");
    EXPECT_EQ(source(json.at("k\n").span()), R"([ 10 , "é" ])");
    EXPECT_EQ(source(json.at("k\n").array()[0].span()), "10");
    EXPECT_EQ(source(json.at("k\n").array()[1].span()), R"("é")");
}

TEST(Json, DecodesEscapes) {
    EXPECT_EQ(Json::parse(R"("\"\\\/\b\f\n\r\t\u0041\u00e9\u20AC\ud83d\ude00")").string(),
              "\"\\/\b\f\n\r\tAé€😀");
}

TEST(Json, ExplainsFaultsOfSyntax) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "0: expected a value, but found the end of the text"},
        {"[1 2]", "3: expected ',' or ']', but found '2'"},
        {"[1,,]", "3: expected a value, but found ','"},
        {" [1, [2]", "1: this '[' is never closed"},
        {R"({"a": 1 "b": 2})", "8: expected ',' or '}', but found a string"},
        {R"({"a" 1})", "5: expected ':' after the key, but found '1'"},
        {"{a: 1}", "1: expected a key in double quotes, but found 'a'"},
        {"{'a': 1}", "1: expected a key in double quotes, but found a single quote"},
        {"[“a”]", "1: expected a value, but found '“'"},
        {R"({"a": 1, "a": 2})", R"(9: the key "a" is given twice)"},
        {"[True]", "1: expected a value (a string needs double quotes), but found 'True'"},
        {"01", "0: '01' is not a valid number"},
        {"1.", "0: '1.' is not a valid number"},
        {".5", "0: '.5' is not a valid number"},
        {"1e+", "0: '1e+' is not a valid number"},
        {"1e999", "0: '1e999' is out of range"},
        {"\"a\nb\"", "0: this string is not closed on its line"},
        {"\"a\tb\"", "2: the control character 9 must be escaped in a string"},
        {R"("c:\data")", R"(3: unknown escape; a backslash is written \\)"},
        {R"("\u12")", R"(1: \u needs four hexadecimal digits)"},
        {R"("\ud83d")", "1: this escape is half of a surrogate pair"},
        {"1 /*/", "2: this comment is never closed"},
        {"{} }", "3: expected the end of the text, but found '}'"},
        {std::string(100000, '['), "201: lists and objects are nested more than 200 deep"},
    };
    for (const auto& row : cases) EXPECT_EQ(fault_of([&] { return Json::parse(row.first); }), row.second);
}

TEST(Json, SaysWhatItExpected) {
    const Json json = Json::parse(R"( {"a": "x"})");
    EXPECT_EQ(fault_of([&] { return json.at("a").real(); }), "7: expected a number, but found a string");
    EXPECT_EQ(fault_of([&] { return json.at("b"); }), R"(1: the key "b" is missing)");
}

TEST(Json, NumbersAndStringsSurviveARoundTrip) {
    using Limits = std::numeric_limits<double>;
    std::string every_byte;
    for (int byte = 0; byte < 256; byte++) every_byte += static_cast<char>(byte);
    const Json json = Json::Array{2.0,           0.1,        1.0 / 3,   1e22,      Limits::denorm_min(),
                                  Limits::max(), every_byte, INT64_MIN, INT64_MAX, 123456789012345680.0};
    EXPECT_EQ(Json::parse(json.dump()), json);
    EXPECT_EQ(Json::parse("18446744073709551616"), Json(0x1p64));
    EXPECT_EQ(Json(Json::Array{-0.0, Limits::infinity(), Limits::quiet_NaN()}).dump(),
              "[-0.0, null, null]\n");
}

TEST(Json, BreaksOnlyWhatIsTooLongForALine) {
    const std::string word(45, 'w');
    Json json;
    json.set("short", 0);
    json.set("long", Json::Array{word, word, word});
    json.set("short", Json::Object{{"a", Json::Array{1, 2}}});
    const std::string quoted = '"' + word + '"';
    EXPECT_EQ(json.dump(), "{\n  \"short\": {\"a\": [1, 2]},\n  \"long\": [\n    " + quoted + ", " + quoted +
                               ",\n    " + quoted + "\n  ]\n}\n");
}

TEST(Json, ComparesValuesInAnyOrderOfMembers) {
    EXPECT_EQ(Json::parse(R"({"a": 1, "b": 2})"), Json::parse(R"({"b": 2, "a": 1})"));
    EXPECT_NE(Json::parse(R"({"a": 1})"), Json::parse(R"({"a": 1, "b": 2})"));
    EXPECT_NE(Json(1), Json(1.0));
}

}  // namespace
}  // namespace udop
