#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/expression_term.hpp"
#include "base/text.hpp"

namespace udop::syntax {
namespace {

using namespace text;

/// Bounds the depth of the tree, and so of every recursion over it.
constexpr int max_tokens = 1000;

bool is_quote(char c) { return c == '"' || c == '\''; }

bool starts_number(std::string_view text) {
    if (text.starts_with('.')) text.remove_prefix(1);
    return !text.empty() && is_digit(text.front());
}

bool is_hexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

std::optional<std::int64_t> parse_hexadecimal(std::string_view text) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), number, 16);
    return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// "0.5f" as "0.5". The value stays a double until a parameter's type rounds it.
std::string_view without_float_suffix(std::string_view text) {
    const bool is_real = text.find_first_of(".eE") != std::string_view::npos;
    return is_real && (text.ends_with('f') || text.ends_with('F')) ? text.substr(0, text.size() - 1) : text;
}

/// Letters count as part of a number, so that "2x" is one faulty token.
std::size_t number_length(std::string_view text) {
    const auto is_exponent_sign = [&](std::size_t i) {
        return !is_hexadecimal(text) && (text[i] == '+' || text[i] == '-') &&
               (text[i - 1] == 'e' || text[i - 1] == 'E');
    };
    std::size_t i = 1;
    while (i < text.size() && (is_name_part(text[i]) || text[i] == '.' || is_exponent_sign(i))) i++;
    return i;
}

std::optional<Value> keyword_value(std::string_view word) {
    if (word == "true" || word == "false") return word == "true";
    if (word == "inf") return std::numeric_limits<double>::infinity();
    if (word == "nan") return std::numeric_limits<double>::quiet_NaN();
    return std::nullopt;
}

std::string_view hint_for(std::string_view text) {
    if (text.starts_with('^') || text.starts_with("**")) return "; a power is written pow(x, y)";
    if (text.starts_with('=')) return "; a comparison is written ==";
    if (text.starts_with('&') || text.starts_with("and ")) return "; write && for \"and\"";
    if (text.starts_with('|') || text.starts_with("or ")) return "; write || for \"or\"";
    return "";
}

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) { advance(); }

    Term whole() {
        Term term = choice();
        if (!token_.empty()) throw unexpected("an operator");
        return term;
    }

private:
    [[nodiscard]] std::size_t token_length(std::string_view rest) const {
        if (rest.empty()) return 0;
        if (starts_number(rest)) return number_length(rest);
        if (is_name_start(rest.front()))
            return leading(rest, [](char c) { return is_name_part(c) || c == '.'; }).size();
        if (is_quote(rest.front())) {
            for (std::size_t i = 1; i < rest.size(); i += rest[i] == '\\' ? 2 : 1)
                if (rest[i] == rest.front()) return i + 1;
            throw TextError("this string is never closed", at_);
        }
        if (rest.starts_with("**")) return 2;
        for (const Infix& infix : infixes)
            if (rest.starts_with(infix.symbol)) return infix.symbol.size();
        return 1;
    }

    void advance() {
        if (tokens_++ > max_tokens)
            throw TextError("this expression is too long: the limit is " + std::to_string(max_tokens) +
                                " numbers, names and signs",
                            0);
        at_ += token_.size();
        at_ += blanks_length(text_.substr(at_));
        token_ = text_.substr(at_, token_length(text_.substr(at_)));
    }

    bool accept(std::string_view token) {
        const bool found = token_ == token;
        if (found) advance();
        return found;
    }

    void expect(std::string_view token) {
        if (!accept(token)) throw unexpected(in_quotes(token));
    }

    [[nodiscard]] TextError unexpected(const std::string& expected) const {
        const std::string_view rest = text_.substr(at_);
        std::string found = token_.size() > 1 ? in_quotes(token_) : describe_character(rest);
        if (rest.empty()) found = "the end of the expression";
        return {"expected " + expected + ", but found " + found.append(hint_for(rest)), at_};
    }

    Term choice() {
        Term condition = infix(Binding::either);
        Term term{.kind = Term::Kind::choice, .offset = at_};
        if (!accept("?")) return condition;
        term.operands.push_back(std::move(condition));
        term.operands.push_back(choice());
        expect(":");
        term.operands.push_back(choice());
        return term;
    }

    /// Precedence climbing, over the operators that bind at least as tightly as `loosest`.
    Term infix(Binding loosest) {
        Term left = prefix();
        for (bool after_order = false;;) {
            const Infix* next = std::ranges::find(infixes, token_, &Infix::symbol);
            if (next == infixes.end() || next->binding < loosest) return left;
            if (std::exchange(after_order, next->binding == Binding::order) && after_order)
                throw TextError("comparisons do not chain; write a < b && b < c", at_);
            Term term{.kind = Term::Kind::infix, .offset = at_, .infix = next};
            advance();
            term.operands.push_back(std::move(left));
            term.operands.push_back(infix(tighter(next->binding)));
            left = std::move(term);
        }
    }

    Term prefix() {
        if (accept("+")) return prefix();
        Term term{.kind = token_ == "-" ? Term::Kind::negation : Term::Kind::complement, .offset = at_};
        if (!accept("-") && !accept("!")) return atom();
        term.operands.push_back(prefix());
        return term;
    }

    Term atom() {
        if (accept("(")) {
            Term inner = choice();
            expect(")");
            return inner;
        }
        Term term{.offset = at_, .spelling = std::string(token_)};
        if (const std::optional<Value> value = literal())
            term.value = *value;
        else if (!token_.empty() && is_name_start(token_.front()))
            term.kind = Term::Kind::name;
        else
            throw unexpected("a number or a name");
        advance();
        if (term.kind == Term::Kind::name && accept("(")) return call(std::move(term));
        return term;
    }

    [[nodiscard]] std::optional<Value> literal() const {
        if (starts_number(token_)) return number();
        if (token_.empty() || !is_quote(token_.front())) return keyword_value(token_);
        std::string string;
        for (std::size_t i = 1; i + 1 < token_.size(); i++) string += token_[token_[i] == '\\' ? ++i : i];
        return string;
    }

    [[nodiscard]] Value number() const {
        if (const auto integer = parse_number<std::int64_t>(token_)) return *integer;
        if (std::ranges::all_of(token_, is_digit))
            throw TextError(in_quotes(token_) + " does not fit in a 64-bit integer", at_);
        if (const auto integer = is_hexadecimal(token_) ? parse_hexadecimal(token_) : std::nullopt)
            return *integer;
        if (const auto real = parse_number<double>(without_float_suffix(token_))) return *real;
        throw TextError(in_quotes(token_) + " is not a valid number", at_);
    }

    Term call(Term term) {
        term.kind = Term::Kind::call;
        try {
            term.function = &find_function(term.spelling);
        } catch (const Error& error) {
            throw TextError(error.what(), term.offset);
        }
        do term.operands.push_back(choice());
        while (accept(","));
        expect(")");

        const std::size_t count = term.operands.size();
        const auto require = [&](Function::Arity arity, bool holds, const char* wanted) {
            if (term.function->arity == arity && !holds)
                throw TextError(term.spelling + " takes " + wanted, term.offset);
        };
        require(Function::Arity::one, count == 1, "one argument");
        require(Function::Arity::two, count == 2, "two arguments");
        require(Function::Arity::two_or_more, count >= 2, "two or more arguments");
        return term;
    }

    std::string_view text_;
    std::string_view token_;  ///< Empty at the end.
    std::size_t at_ = 0;      ///< Where the token starts.
    int tokens_ = 0;
};

}  // namespace

Term parse(std::string_view text) { return Parser(text).whole(); }

}  // namespace udop::syntax
