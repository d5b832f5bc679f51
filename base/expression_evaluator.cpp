#include <algorithm>
#include <cmath>
#include <compare>

#include "base/error.hpp"
#include "base/expression_term.hpp"
#include "base/text.hpp"

namespace udop::syntax {
namespace {

bool is_integral(const Value& value) { return std::holds_alternative<std::int64_t>(value); }

/// As in C, true and false count as 1 and 0.
Value to_number(Value value) {
    if (const auto* flag = std::get_if<bool>(&value)) return static_cast<std::int64_t>(*flag);
    if (const auto* string = std::get_if<std::string>(&value))
        throw Error("expected a number, but found the text " + text::in_quotes(*string));
    return value;
}

bool is_true(const Value& value) { return as_real(to_number(value)) != 0; }

std::int64_t integer_arithmetic(Operator op, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    bool overflow = false;
    if (op == Operator::add) {
        overflow = __builtin_add_overflow(a, b, &result);
    } else if (op == Operator::subtract) {
        overflow = __builtin_sub_overflow(a, b, &result);
    } else if (op == Operator::multiply) {
        overflow = __builtin_mul_overflow(a, b, &result);
    } else if (b == -1) {  // The processor traps on the most negative integer over -1.
        overflow = op == Operator::divide && __builtin_sub_overflow(0, a, &result);
    } else {
        const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
        result = op == Operator::divide ? a / b - (rounded_up ? 1 : 0) : a % b + (rounded_up ? b : 0);
    }
    if (overflow) throw Error("the result overflows a 64-bit integer");
    return result;
}

double real_arithmetic(Operator op, double a, double b) {
    if (op == Operator::add) return a + b;
    if (op == Operator::subtract) return a - b;
    if (op == Operator::multiply) return a * b;
    if (op == Operator::divide) return a / b;
    const double rest = std::fmod(a, b);
    return rest != 0 && (a < 0) != (b < 0) ? rest + b : rest;
}

Value arithmetic(Operator op, const Value& a, const Value& b) {
    if ((op == Operator::divide || op == Operator::remainder) && as_real(b) == 0)
        throw Error("division by zero");
    if (is_integral(a) && is_integral(b)) return integer_arithmetic(op, as_integer(a), as_integer(b));
    return real_arithmetic(op, as_real(a), as_real(b));
}

std::partial_ordering compare(const Value& a, const Value& b) {
    if (a.index() == b.index()) return a <=> b;
    return as_real(to_number(a)) <=> as_real(to_number(b));
}

Value negate(const Value& number) {
    if (is_integral(number)) return integer_arithmetic(Operator::subtract, 0, as_integer(number));
    return -as_real(number);
}

Value absolute(const Value& number, const Value& /*unused*/) {
    return std::signbit(as_real(number)) ? negate(number) : number;
}

/// A NaN on either side wins, so that a diverged value never looks converged.
template <int Sign>
Value extreme(const Value& a, const Value& b) {
    const bool take_b = (Sign < 0 ? compare(b, a) < 0 : compare(b, a) > 0) || std::isnan(as_real(b));
    const Value& chosen = take_b ? b : a;
    return is_integral(a) && is_integral(b) ? chosen : Value(as_real(chosen));
}

Value power(const Value& base, const Value& exponent) {
    if (!is_integral(base) || !is_integral(exponent) || as_integer(exponent) < 0)
        return std::pow(as_real(base), as_real(exponent));
    std::int64_t result = 1;
    for (int bit = 62; bit >= 0; bit--) {
        result = integer_arithmetic(Operator::multiply, result, result);
        if ((as_integer(exponent) >> bit & 1) != 0)
            result = integer_arithmetic(Operator::multiply, result, as_integer(base));
    }
    return result;
}

template <double (*Round)(double)>
Value rounded(const Value& number, const Value& /*unused*/) {
    return is_integral(number) ? number : Value(as_integer(Round(as_real(number))));
}

template <double (*Map)(double)>
Value mapped(const Value& number, const Value& /*unused*/) {
    return Map(as_real(number));
}

using Arity = Function::Arity;

constexpr auto functions = std::to_array<Function>({
    {"abs", Arity::one, absolute},
    {"atan", Arity::one, mapped<::atan>},
    {"cbrt", Arity::one, mapped<::cbrt>},
    {"ceil", Arity::one, rounded<::ceil>},
    {"cos", Arity::one, mapped<::cos>},
    {"exp", Arity::one, mapped<::exp>},
    {"floor", Arity::one, rounded<::floor>},
    {"log", Arity::one, mapped<::log>},
    {"log10", Arity::one, mapped<::log10>},
    {"log2", Arity::one, mapped<::log2>},
    {"max", Arity::two_or_more, extreme<1>},
    {"min", Arity::two_or_more, extreme<-1>},
    {"pow", Arity::two, power},
    {"round", Arity::one, rounded<::round>},
    {"sin", Arity::one, mapped<::sin>},
    {"sqrt", Arity::one, mapped<::sqrt>},
    {"tan", Arity::one, mapped<::tan>},
    {"trunc", Arity::one, rounded<::trunc>},
});

Value evaluate_infix(const Term& term, const Lookup& lookup) {
    const Value left = evaluate(term.operands[0], lookup);
    const auto right = [&] { return evaluate(term.operands[1], lookup); };
    // clang-format off
    switch (term.infix->op) {
        case Operator::either: return is_true(left) || is_true(right());
        case Operator::both: return is_true(left) && is_true(right());
        case Operator::equal: return compare(left, right()) == 0;
        case Operator::unequal: return compare(left, right()) != 0;
        case Operator::less_or_equal: return compare(left, right()) <= 0;
        case Operator::greater_or_equal: return compare(left, right()) >= 0;
        case Operator::less: return compare(left, right()) < 0;
        case Operator::greater: return compare(left, right()) > 0;
        default: return arithmetic(term.infix->op, to_number(left), to_number(right()));
    }
    // clang-format on
}

Value evaluate_call(const Term& term, const Lookup& lookup) {
    const auto argument = [&](std::size_t i) { return to_number(evaluate(term.operands[i], lookup)); };
    Value result = argument(0);
    if (term.operands.size() == 1) return term.function->apply(result, result);
    for (std::size_t i = 1; i < term.operands.size(); i++) result = term.function->apply(result, argument(i));
    return result;
}

Value evaluate_name(const Term& term, const Lookup& lookup) {
    std::optional<Value> value = lookup ? lookup(term.spelling) : std::nullopt;
    if (!value) throw Error("unknown name " + text::in_quotes(term.spelling));
    return std::move(*value);
}

}  // namespace

const Function& find_function(std::string_view name) {
    const Function* found = std::ranges::find(functions, name, &Function::name);
    if (found != functions.end()) return *found;
    std::string message = "unknown function " + text::in_quotes(name) + "; the functions are";
    for (const Function& function : functions) message.append(" ").append(function.name);
    throw Error(message);
}

Value evaluate(const Term& term, const Lookup& lookup) try {
    const auto operand = [&](std::size_t i) { return evaluate(term.operands[i], lookup); };
    // clang-format off
    switch (term.kind) {
        case Term::Kind::literal: break;
        case Term::Kind::name: return evaluate_name(term, lookup);
        case Term::Kind::negation: return negate(to_number(operand(0)));
        case Term::Kind::complement: return !is_true(operand(0));
        case Term::Kind::infix: return evaluate_infix(term, lookup);
        case Term::Kind::choice: return operand(is_true(operand(0)) ? 1 : 2);
        case Term::Kind::call: return evaluate_call(term, lookup);
    }
    // clang-format on
    return term.value;
} catch (const TextError&) {
    throw;  // An operand has already given the fault its place.
} catch (const Error& error) {
    throw TextError(error.what(), term.offset);
}

}  // namespace udop::syntax
