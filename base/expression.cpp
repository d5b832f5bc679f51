#include "base/expression.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/expression_term.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

using syntax::Binding;
using syntax::Term;

Error mismatch(const std::string& wanted, const Value& value) {
    const auto* string = std::get_if<std::string>(&value);
    const std::string found = string != nullptr ? "the text " + text::in_quotes(*string) : to_string(value);
    return Error("expected " + wanted + ", but found " + found);
}

std::string spell(const Value& value) {
    if (const auto* real = std::get_if<double>(&value)) return text::real_literal(*real);
    // Its magnitude is no integer.
    if (value == Value(std::numeric_limits<std::int64_t>::min())) return "(-9223372036854775807-1)";
    const auto* string = std::get_if<std::string>(&value);
    if (string == nullptr) return to_string(value);
    std::string quoted = "'";
    for (const char c : *string) {
        if (c == '\'' || c == '\\') quoted += '\\';
        quoted += c;
    }
    return quoted + '\'';
}

Term literal(const Value& value, std::size_t offset) {
    return {.kind = Term::Kind::literal, .offset = offset, .spelling = spell(value), .value = value};
}

Binding binding_of(const Term& term) {
    if (term.kind == Term::Kind::infix) return term.infix->binding;
    return term.kind == Term::Kind::choice ? Binding::choice : Binding::atom;
}

void print(std::string& out, const Term& term, Binding needed = Binding::choice);

void print_infix(std::string& out, const Term& term) {
    const Binding binding = term.infix->binding;
    const std::string_view space = binding < Binding::sum ? " " : "";
    print(out, term.operands[0], binding == Binding::order ? tighter(binding) : binding);
    out.append(space).append(term.infix->symbol).append(space);
    print(out, term.operands[1], tighter(binding));
}

void print(std::string& out, const Term& term, Binding needed) {
    const bool bracketed = binding_of(term) < needed;
    if (bracketed) out += '(';
    switch (term.kind) {
        case Term::Kind::literal:
        case Term::Kind::name:
            out += term.spelling;
            break;
        case Term::Kind::negation:
        case Term::Kind::complement:
            out += term.kind == Term::Kind::negation ? '-' : '!';
            print(out, term.operands[0], Binding::prefix);
            break;
        case Term::Kind::infix:
            print_infix(out, term);
            break;
        case Term::Kind::choice:
            print(out, term.operands[0], Binding::either);
            print(out.append(" ? "), term.operands[1]);
            print(out.append(" : "), term.operands[2]);
            break;
        case Term::Kind::call:
            out += term.spelling;
            for (std::size_t i = 0; i < term.operands.size(); i++)
                print(out.append(i == 0 ? "(" : ", "), term.operands[i]);
            out += ')';
            break;
    }
    if (bracketed) out += ')';
}

/// Calls `visit` with each term that is a name, from left to right.
template <class MaybeConstTerm, class Visitor>
void for_each_name(MaybeConstTerm& term, const Visitor& visit) {
    if (term.kind == Term::Kind::name) visit(term);
    for (auto& operand : term.operands) for_each_name(operand, visit);
}

}  // namespace

std::int64_t as_integer(const Value& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
    const auto* real = std::get_if<double>(&value);
    if (real == nullptr || std::trunc(*real) != *real) throw mismatch("an integer", value);
    if (*real < -0x1p63 || *real >= 0x1p63) throw Error(to_string(value) + " overflows a 64-bit integer");
    return static_cast<std::int64_t>(*real);
}

double as_real(const Value& value) {
    if (const auto* real = std::get_if<double>(&value)) return *real;
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
    throw mismatch("a number", value);
}

bool as_bool(const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    throw mismatch("true or false", value);
}

std::string to_string(const Value& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
    if (const auto* real = std::get_if<double>(&value)) return text::shortest_digits(*real);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    return std::get<std::string>(value);
}

struct Expression::Tree {
    explicit Tree(Term term) : root(std::move(term)) { print(text, root); }

    Term root;
    std::string text;
};

Expression::Expression() : Expression(0) {}

Expression::Expression(std::int64_t number) : tree_(std::make_shared<const Tree>(literal(number, 0))) {}

Expression Expression::parse(std::string_view text) {
    return Expression(std::make_shared<const Tree>(syntax::parse(text)));
}

Value Expression::evaluate(const Lookup& lookup) const { return syntax::evaluate(tree_->root, lookup); }

Expression Expression::substitute(const Lookup& lookup) const {
    Term root = tree_->root;
    for_each_name(root, [&](Term& name) {
        if (const std::optional<Value> value = lookup(name.spelling)) name = literal(*value, name.offset);
    });
    return Expression(std::make_shared<const Tree>(std::move(root)));
}

std::vector<std::string> Expression::names() const {
    std::vector<std::string> names;
    for_each_name(tree_->root, [&](const Term& name) {
        if (std::ranges::find(names, name.spelling) == names.end()) names.push_back(name.spelling);
    });
    return names;
}

std::optional<std::string_view> Expression::as_name() const {
    if (tree_->root.kind != Term::Kind::name) return std::nullopt;
    return tree_->root.spelling;
}

const std::string& Expression::text() const { return tree_->text; }

}  // namespace udop
