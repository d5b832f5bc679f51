#include "model/library/c_tokens.hpp"

#include <string>

#include "model/library/text.hpp"

namespace udop {
namespace {

using namespace text;
constexpr std::size_t npos = std::string_view::npos;

class Tokenizer {
public:
    explicit Tokenizer(std::string_view source) : rest_(source) {}

    CTokens run() && {
        bool starts_line = true;
        while (!rest_.empty()) {
            if (is_blank(rest_.front())) {
                starts_line |= advance(1) == "\n";
                continue;
            }
            if (rest_.starts_with("//"))
                read_line_comment(starts_line);
            else if (rest_.starts_with("/*"))
                advance_past("*/", 2);
            else if (starts_line && rest_.starts_with('#'))
                read_preprocessor_line();
            else
                read_token();
            starts_line = false;
        }
        return std::move(tokens_);
    }

private:
    struct Conditional {
        int depth;          ///< Of brackets, where it began.
        bool in_arguments;  ///< It began between parentheses.
        bool skipping;      ///< The branch at hand is not read.
        bool settled;       ///< No later branch will be.
    };

    std::string_view advance(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void advance_past(std::string_view end, std::size_t from) {
        const std::size_t at = rest_.find(end, from);
        advance(at == npos ? npos : at + end.size());
    }

    [[nodiscard]] bool skipping() const { return !conditionals_.empty() && conditionals_.back().skipping; }

    void read_line_comment(bool starts_line) {
        const std::string_view line = advance(rest_.find('\n'));
        if (starts_line && line.starts_with("///") && !skipping())
            tokens_.comment_lines.push_back(line.substr(3));
    }

    /// A quote that is not closed ends with its line, as in the text of an `#error`.
    void skip_quoted() {
        std::size_t at = 1;
        while (at < rest_.size() && rest_[at] != rest_.front() && rest_[at] != '\n')
            at += rest_[at] == '\\' ? 2 : 1;
        advance(at < rest_.size() && rest_[at] == '\n' ? at : at + 1);
    }

    void skip_word() {
        const bool is_number = is_digit(rest_.front());
        const auto continues = [&](char next) {
            return is_name_part(next) || (is_number && (next == '\'' || next == '.'));
        };
        const std::string_view word = advance(leading(rest_, continues).size());
        if (rest_.starts_with('"') && is_any_of(word, {"R", "u8R", "uR", "UR", "LR"}))
            advance_past(")" + std::string(rest_.substr(1, rest_.find('(') - 1)) + '"', 1);
    }

    void read_token() {
        const std::string_view before = rest_;
        if (rest_.front() == '"' || rest_.front() == '\'')
            skip_quoted();
        else if (is_name_part(rest_.front()))
            skip_word();
        else
            advance(rest_.starts_with("::") || rest_.starts_with("->") ? 2 : 1);
        const std::string_view token = before.substr(0, before.size() - rest_.size());
        if (skipping() || token == "\\") return;
        tokens_.code.push_back(token);
        parentheses_ += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        braces_ += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    }

    void read_preprocessor_line() {
        const std::string_view start = rest_.substr(1);
        while (!rest_.empty() && !rest_.starts_with('\n') && !rest_.starts_with("//")) {
            if (rest_.starts_with("/*"))
                advance_past("*/", 2);
            else if (rest_.starts_with('"'))
                skip_quoted();
            else
                advance(rest_.starts_with("\\\n") ? 2 : 1);
        }
        std::string_view line = start.substr(0, start.size() - rest_.size());
        const std::string_view command = take_name(line);
        if (command == "include" && !skipping() && take(line, "\""))
            tokens_.includes.push_back(line.substr(0, line.find('"')));
        else
            follow_conditional(command, trim(line.substr(0, line.find("/*"))));
    }

    void follow_conditional(std::string_view command, std::string_view condition) {
        const int depth = parentheses_ + braces_;
        if (is_any_of(command, {"if", "ifdef", "ifndef"})) {
            conditionals_.push_back(
                {depth, parentheses_ > 0, skipping() || condition == "0", skipping() || condition == "1"});
        } else if (!conditionals_.empty() && command == "endif") {
            conditionals_.pop_back();
        } else if (!conditionals_.empty() && (command == "else" || command.starts_with("elif"))) {
            Conditional& open = conditionals_.back();
            open.settled |= !open.skipping && (open.depth != depth || open.in_arguments);
            open.skipping = open.settled || condition == "0";
        }
    }

    std::string_view rest_;
    CTokens tokens_;
    std::vector<Conditional> conditionals_;
    int parentheses_ = 0;
    int braces_ = 0;
};

}  // namespace

CTokens tokenize_c(std::string_view source) { return Tokenizer(source).run(); }

}  // namespace udop
