#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/expression.hpp"

// The syntax tree behind Expression. Only what evaluates or translates one needs it.
namespace udop::syntax {

enum class Operator {
    either,
    both,
    equal,
    unequal,
    less_or_equal,
    greater_or_equal,
    less,
    greater,
    add,
    subtract,
    multiply,
    divide,
    remainder,
};

/// How tightly a term holds together, from loose to tight.
enum class Binding { choice, either, both, equality, order, sum, product, prefix, atom };

struct Infix {
    std::string_view symbol;
    Operator op;
    Binding binding;
};

inline constexpr auto infixes = std::to_array<Infix>({
    {"||", Operator::either, Binding::either},
    {"&&", Operator::both, Binding::both},
    {"==", Operator::equal, Binding::equality},
    {"!=", Operator::unequal, Binding::equality},
    {"<=", Operator::less_or_equal, Binding::order},
    {">=", Operator::greater_or_equal, Binding::order},
    {"<", Operator::less, Binding::order},
    {">", Operator::greater, Binding::order},
    {"+", Operator::add, Binding::sum},
    {"-", Operator::subtract, Binding::sum},
    {"*", Operator::multiply, Binding::product},
    {"/", Operator::divide, Binding::product},
    {"%", Operator::remainder, Binding::product},
});

inline Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

struct Function {
    enum class Arity { one, two, two_or_more };

    std::string_view name;
    Arity arity;
    /// Takes numbers. More than two are folded from the left, and one is passed twice. Throws Error.
    Value (*apply)(const Value&, const Value&);
};

struct Term {
    enum class Kind { literal, name, negation, complement, infix, choice, call };

    Kind kind = Kind::literal;
    std::size_t offset = 0;  ///< Where its operator, name or literal stood in the parsed text.
    std::string spelling;    ///< Of a literal or a name.
    Value value;             ///< Of a literal.
    const Infix* infix = nullptr;
    const Function* function = nullptr;
    std::vector<Term> operands;
};

/// Throws Error, naming the functions that there are.
const Function& find_function(std::string_view name);

/// Both throw TextError.
Term parse(std::string_view text);
Value evaluate(const Term& term, const Lookup& lookup);

}  // namespace udop::syntax
