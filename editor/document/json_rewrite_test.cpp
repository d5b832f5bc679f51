#include "editor/document/json_rewrite.hpp"

#include <gtest/gtest.h>

#include <random>

namespace udop::editor {
namespace {

std::string rewritten(std::string_view text, std::string_view wanted) {
    return rewrite_json(text, Json::parse(text), Json::parse(wanted));
}

TEST(JsonRewrite, KeepsAllThatDidNotChange) {
    const std::string text = "\xEF\xBB\xBF// top\n{ \"\\u0061\" : [ 1.50 , 1e3, ] /* c */, \"b\": 1 } // end";
    EXPECT_EQ(rewritten(text, R"({"a": [1.5, 1000.0], "b": 1})"), text);
    EXPECT_EQ(rewritten(text, R"({"a": [1.5, 1000.0], "b": 1.0})"),
              "\xEF\xBB\xBF// top\n{ \"\\u0061\" : [ 1.50 , 1e3, ] /* c */, \"b\": 1.0 } // end");
}

TEST(JsonRewrite, RemovesAMemberWithItsOwnCommentsOnly) {
    const std::string text = R"({ // head
  "a": 1, // after a

  // section

  // above b
  "b": 2, /* after b */
  // above c
  "c": 3 // after c
  // tail
})";
    EXPECT_EQ(rewritten(text, R"({"a": 1, "c": 3})"), R"({ // head
  "a": 1, // after a

  // section

  // above c
  "c": 3 // after c
  // tail
})");
    EXPECT_EQ(rewritten(text, R"({"a": 1})"),
              "{ // head\n  \"a\": 1 // after a\n\n  // section\n  // tail\n}");
    EXPECT_EQ(rewritten(text, "{}"), "{ // head\n\n  // section\n  // tail\n}");
}

TEST(JsonRewrite, KeepsBlankLinesOnlyBetweenItems) {
    const std::string text = "[\n  1,\n\n  2,\n  3,\n\n  4\n]";
    EXPECT_EQ(rewritten(text, "[1, 3, 4]"), "[\n  1,\n\n  3,\n\n  4\n]");
    EXPECT_EQ(rewritten(text, "[1, 4]"), "[\n  1,\n\n  4\n]");
    EXPECT_EQ(rewritten(text, "[2, 3]"), "[\n  2,\n  3\n]");
    EXPECT_EQ(rewritten(text, "[]"), "[]");
}

TEST(JsonRewrite, KeepsTheColumnOfValuesForRenamedAndNewMembers) {
    EXPECT_EQ(rewritten(R"({
  // first
  "q":     {"udop": "Apply",  "n": 1e0}, // A p
  "alpha": {"udop": "Divide"}
})",
                        R"({"qq": {"udop": "Apply", "n": 1.0}, "alpha": {"udop": "Divide"}, "z": 1})"),
              R"({
  // first
  "qq":    {"udop": "Apply",  "n": 1e0}, // A p
  "alpha": {"udop": "Divide"},
  "z":     1
})");
}

TEST(JsonRewrite, DoesNotHandACommentToAnotherMember) {
    EXPECT_EQ(rewritten("{\n  \"a\": 1 // about a\n}", R"({"b": 2})"), "{\n  \"b\": 2\n}");
}

TEST(JsonRewrite, ChangedElementsKeepTheirPlaceAndComment) {
    const std::string text = R"([
  {"from": "a.x", "to": "b.x"}, // one
  {"from": "a.y", "to": "c.y"}, // two
  {"from": "c.z", "to": "d.z"}  // three
])";
    EXPECT_EQ(rewritten(text, R"([{"from": "n.x", "to": "b.x"}, {"from": "n.y", "to": "c.y"},
                                  {"from": "c.z", "to": "d.z"}])"),
              R"([
  {"from": "n.x", "to": "b.x"}, // one
  {"from": "n.y", "to": "c.y"}, // two
  {"from": "c.z", "to": "d.z"}  // three
])");
    EXPECT_EQ(
        rewritten(text, R"([{"from": "a.y", "to": "c.y", "delay": 1}, {"from": "c.z", "to": "d.z"}, 4])"),
        R"([
  {"from": "a.y", "to": "c.y", "delay": 1}, // two
  {"from": "c.z", "to": "d.z"},  // three
  4
])");
}

TEST(JsonRewrite, MovedItemsTakeTheirCommentsAlong) {
    EXPECT_EQ(rewritten("{\n  \"a\": 1, // one\n  \"b\": 2 // two\n}", R"({"b": 2, "a": 1})"),
              "{\n  \"b\": 2, // two\n  \"a\": 1 // one\n}");
    EXPECT_EQ(rewritten("[1, // one\n 2]", "[2, 1]"), "[\n 2,\n 1 // one\n]");
}

TEST(JsonRewrite, LaysOutNewItemsLikeTheirSiblings) {
    EXPECT_EQ(rewritten("[ 1, 2 ]", "[0, 1, 2, 3]"), "[ 0, 1, 2, 3 ]");
    EXPECT_EQ(rewritten("[1, 2]", "[2]"), "[2]");
    EXPECT_EQ(rewritten(R"({"a":1,"b":2})", R"({"a": 1, "b": 2, "c": 3})"), R"({"a":1,"b":2,"c":3})");
    EXPECT_EQ(rewritten("[\n  1, 2,\n  3, 4\n]", "[1, 2, 4, 5]"), "[\n  1, 2,\n  4, 5\n]");
    EXPECT_EQ(rewritten("{\r\n\t\"a\": 1, // c\r\n}", R"({"a": 1, "b": [[2]]})"),
              "{\r\n\t\"a\": 1, // c\r\n\t\"b\": [\r\n\t\t[2]\r\n\t],\r\n}");
}

TEST(JsonRewrite, PutsEachItemOfAGraphsCollectionsOnALine) {
    EXPECT_EQ(rewritten(R"({"version": 1, "nodes": {}, "edges": []})", R"({"version": 1,
        "nodes": {"a": {"udop": "X", "params": {"n": 1}}}, "edges": [{"from": "a.o", "to": "a.i"}],
        "include": ["."], "layout": {"nodes": {"a": [0, 8]}, "notes": [{"at": [1, 2]}]}})"),
              R"({
  "version": 1,
  "nodes": {
    "a": {"udop": "X", "params": {"n": 1}}
  },
  "edges": [
    {"from": "a.o", "to": "a.i"}
  ],
  "include": ["."],
  "layout": {
    "nodes": {
      "a": [0, 8]
    },
    "notes": [
      {"at": [1, 2]}
    ]
  }
})");
}

TEST(JsonRewrite, BreaksUpALineThatNoLongerFits) {
    const std::string word = '"' + std::string(45, 'w') + '"';
    const std::string words = word + ", " + word + ", " + word;
    EXPECT_EQ(rewritten("{\n  \"a\": {\"u\": 1e0, \"p\": {\"n\": 1}}\n}",
                        R"({"a": {"u": 1.0, "p": {"n": 1, "m": )" + word + "}, \"c\": " + word + "}}"),
              "{\n  \"a\": {\n    \"u\": 1e0,\n    \"p\": {\"n\": 1, \"m\": " + word +
                  "},\n    \"c\": " + word + "\n  }\n}");
    EXPECT_EQ(rewritten("[]", "[" + words + "]"), "[\n  " + word + ", " + word + ",\n  " + word + "\n]");
    EXPECT_EQ(rewritten("[" + words + "]", "[" + words + ", 1]"), "[" + words + ", 1]");
}

class RandomJson {
public:
    explicit RandomJson(unsigned seed) : random_(seed) {}

    Json value(int depth) {
        const std::size_t kind = below(depth > 0 ? 8 : 4);
        if (kind == 0) return static_cast<int>(below(4));
        if (kind == 1) return std::string(below(3) * 20, 'x') + "// \" /*,";
        if (kind == 2) return 0.5;
        if (kind == 3) return below(2) == 0 ? Json() : Json(true);
        Json json = kind % 2 == 0 ? Json(Json::Array{}) : Json(Json::Object{});
        for (std::size_t n = below(6); n > 0; n--) insert(json, depth - 1);
        return json;
    }

    std::string text(const Json& json) {
        const bool is_array = json.kind() == Json::Kind::array;
        if (json.kind() < Json::Kind::array) {
            const std::string line = json.dump();
            return blanks() + line.substr(0, line.size() - 1) + blanks();
        }
        std::string out = is_array ? "[" : "{";
        const std::size_t count = is_array ? json.array().size() : json.object().size();
        for (std::size_t i = 0; i < count; i++) {
            if (!is_array) out += text(json.object()[i].key) + ':';
            out += text(is_array ? json.array()[i] : json.object()[i].value);
            if (i + 1 < count || below(4) == 0) out += ',';
        }
        out += blanks() + (is_array ? "]" : "}");
        return out + blanks();
    }

    void edit(Json& json) {
        if (json.kind() < Json::Kind::array || below(20) == 0)
            json = value(2);
        else if (below(5) == 0)
            insert(json, 2);
        else if (json.kind() == Json::Kind::array)
            edit_one_of(json.array());
        else
            edit_one_of(json.object());
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    std::string fresh_key() { return 'k' + std::to_string(keys_++); }

    std::string blanks() {
        const std::vector<std::string> pieces = {
            " ", "\t", "\n", "\r\n  ", "\n\n", "// a, ] /*\n", "//\r\n", "/* } // , */", "/*/\n\n*/", "/**/"};
        std::string out;
        while (below(4) == 0) out += pieces[below(pieces.size())];
        return out;
    }

    void insert(Json& json, int depth) {
        const auto add = [&](auto& items, const auto& item) {
            items.insert(items.begin() + below(items.size() + 1), item);
        };
        if (json.kind() == Json::Kind::array)
            add(json.array(), value(depth));
        else
            add(json.object(), Json::Member{fresh_key(), value(depth), {}});
    }

    void edit(Json::Member& member) {
        if (below(4) == 0)
            member.key = fresh_key();
        else
            edit(member.value);
    }

    template <class Items>
    void edit_one_of(Items& items) {
        if (items.empty()) return;
        const std::size_t index = below(items.size());
        const std::size_t choice = below(4);
        if (choice == 0)
            items.erase(items.begin() + index);
        else if (choice == 1)
            std::swap(items[index], items[below(items.size())]);
        else
            edit(items[index]);
    }

    std::mt19937 random_;
    int keys_ = 0;
};

TEST(JsonRewrite, RandomEditsOfRandomTextsReadAsWanted) {
    for (unsigned seed = 0; seed < 500; seed++) {
        RandomJson random(seed);
        Json wanted = random.value(3);
        std::string text = random.text(wanted);
        ASSERT_EQ(rewrite_json(text, Json::parse(text), wanted), text) << "seed " << seed;
        for (int round = 0; round < 6; round++) {
            for (int edits = 0; edits <= round; edits++) random.edit(wanted);
            text = rewrite_json(text, Json::parse(text), wanted);
            ASSERT_EQ(Json::parse(text).dump(), wanted.dump()) << "seed " << seed << '\n' << text;
        }
    }
}

}  // namespace
}  // namespace udop::editor
