#include <charconv>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

using namespace text;

constexpr int max_depth = 200;

/// Whether the word follows JSON's grammar, which is stricter than std::from_chars.
bool is_json_number(std::string_view word) {
    const auto skip_one_of = [&](std::string_view set) {
        const bool found = !word.empty() && set.find(word.front()) != std::string_view::npos;
        if (found) word.remove_prefix(1);
        return found;
    };
    const auto skip_digits = [&] {
        bool found = false;
        while (skip_one_of("0123456789")) found = true;
        return found;
    };
    skip_one_of("-");
    if (!skip_one_of("0") && !skip_digits()) return false;
    if (skip_one_of(".") && !skip_digits()) return false;
    if (skip_one_of("eE")) {
        skip_one_of("+-");
        if (!skip_digits()) return false;
    }
    return word.empty();
}

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    Json document() {
        Json json = value(0);
        skip_blanks();
        if (!rest().empty()) throw unexpected("the end of the text");
        return json;
    }

private:
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

    bool accept(std::string_view expected) {
        const bool found = rest().starts_with(expected);
        if (found) at_ += expected.size();
        return found;
    }

    /// The run of characters ahead that could be one number or keyword.
    [[nodiscard]] std::string_view word() const {
        return leading(rest(), [](char c) { return is_name_part(c) || c == '.' || c == '+' || c == '-'; });
    }

    [[nodiscard]] TextError unexpected(const std::string& expected) const {
        std::string found = word().empty() ? describe_character(rest()) : in_quotes(word());
        if (rest().starts_with('"')) found = "a string";
        if (rest().starts_with('\'')) found = "a single quote";
        return {"expected " + expected + ", but found " + found, at_};
    }

    void skip_blanks() {
        for (;;) {
            at_ += blanks_length(rest());
            if (accept("//")) {
                at_ += leading(rest(), [](char c) { return c != '\n'; }).size();
            } else if (rest().starts_with("/*")) {
                const std::size_t end = text_.find("*/", at_ + 2);
                if (end == std::string_view::npos) throw TextError("this comment is never closed", at_);
                at_ = end + 2;
            } else {
                return;
            }
        }
    }

    Json value(int depth) {
        skip_blanks();
        if (depth > max_depth)
            throw TextError("lists and objects are nested more than " + std::to_string(max_depth) + " deep",
                            at_);
        const std::size_t start = at_;
        Json json = unplaced_value(depth);
        json.set_span({start, at_ - start});
        return json;
    }

    Json unplaced_value(int depth) {
        if (accept("{")) return object(depth);
        if (accept("[")) return array(depth);
        if (accept("\"")) return string();
        const std::string_view next = word();
        if (next == "null" && accept(next)) return {};
        if ((next == "true" || next == "false") && accept(next)) return next == "true";
        if (next.empty()) throw unexpected("a value");
        if (is_name_start(next.front())) throw unexpected("a value (a string needs double quotes)");
        return number(next);
    }

    /// Reads the items after an opening bracket, and the bracket that closes them.
    template <class ReadItem>
    void items(std::string_view opening, std::string_view closing, const ReadItem& read_item) {
        const std::size_t start = at_ - 1;
        for (bool may_go_on = true;; may_go_on = accept(",")) {
            skip_blanks();
            if (accept(closing)) return;
            if (rest().empty()) throw TextError("this " + in_quotes(opening) + " is never closed", start);
            if (!may_go_on) throw unexpected("',' or " + in_quotes(closing));
            read_item();
            skip_blanks();
        }
    }

    Json::Array array(int depth) {
        Json::Array elements;
        items("[", "]", [&] { elements.push_back(value(depth + 1)); });
        return elements;
    }

    Json::Object object(int depth) {
        Json::Object members;
        std::set<std::string> keys;
        items("{", "}", [&] {
            const std::size_t start = at_;
            if (!accept("\"")) throw unexpected("a key in double quotes");
            std::string key = string();
            const Span key_span{start, at_ - start};
            if (!keys.insert(key).second) throw TextError("the key \"" + key + "\" is given twice", start);
            skip_blanks();
            if (!accept(":")) throw unexpected("':' after the key");
            members.push_back({std::move(key), value(depth + 1), key_span});
        });
        return members;
    }

    /// An integer too large for 64 bits becomes a double.
    Json number(std::string_view spelling) {
        if (!is_json_number(spelling)) throw TextError(in_quotes(spelling) + " is not a valid number", at_);
        const std::size_t start = std::exchange(at_, at_ + spelling.size());
        if (const auto integer = parse_number<std::int64_t>(spelling)) return *integer;
        if (const auto real = parse_number<double>(spelling)) return *real;
        throw TextError(in_quotes(spelling) + " is out of range", start);
    }

    std::string string() {
        const std::size_t start = at_ - 1;
        std::string text;
        while (!accept("\"")) {
            if (rest().empty() || text_[at_] == '\n' || text_[at_] == '\r')
                throw TextError("this string is not closed on its line", start);
            if (is_control(text_[at_]))
                throw TextError(describe_character(rest()) + " must be escaped in a string", at_);
            if (accept("\\"))
                append_utf8(text, escape());
            else
                text.push_back(text_[at_++]);
        }
        return text;
    }

    /// The code point that the text after a backslash stands for.
    unsigned escape() {
        const std::size_t start = at_ - 1;
        constexpr std::string_view letters = "\"\\/bfnrt";
        constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
        for (std::size_t i = 0; i < letters.size(); i++)
            if (accept(letters.substr(i, 1))) return static_cast<unsigned char>(meanings[i]);
        if (!accept("u")) throw TextError(R"(unknown escape; a backslash is written \\)", start);

        const unsigned high = code_unit();
        if (high < 0xD800 || high > 0xDFFF) return high;
        const unsigned low = high < 0xDC00 && accept("\\u") ? code_unit() : 0;
        if (low < 0xDC00 || low > 0xDFFF) throw TextError("this escape is half of a surrogate pair", start);
        return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    }

    unsigned code_unit() {
        const std::string_view digits = rest().substr(0, 4);
        unsigned unit = 0;
        if (std::from_chars(digits.begin(), digits.end(), unit, 16).ptr - digits.begin() != 4)
            throw TextError(R"(\u needs four hexadecimal digits)", at_ - 2);
        at_ += 4;
        return unit;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace

Json Json::parse(std::string_view text) { return Parser(text).document(); }

}  // namespace udop
