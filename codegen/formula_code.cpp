#include "codegen/formula_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/expression_term.hpp"
#include "codegen/c_adapter.hpp"
#include "codegen/text.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {
using syntax::Term;

std::string literal_code(const Value& value) {
    const auto* flag = std::get_if<bool>(&value);
    const double number = flag != nullptr ? static_cast<double>(*flag) : as_real(value);
    if (std::isnan(number)) return "Real(NAN)";
    return std::isinf(number) ? "Real(INFINITY)" : fmt::format("Real({:#})", number);
}

/// Every term has the type `Real`. `operands` has the code for each name.
std::string code_of(const Term& term, const std::map<std::string, std::string>& operands) {
    std::vector<std::string> parts;
    parts.reserve(term.operands.size());
    for (const Term& operand : term.operands) parts.push_back(code_of(operand, operands));
    switch (term.kind) {
        case Term::Kind::literal:
            return literal_code(term.value);
        case Term::Kind::name:
            return operands.at(term.spelling);
        case Term::Kind::negation:
            return fmt::format("(-{})", parts[0]);
        case Term::Kind::complement:
            return fmt::format("Real(!{})", parts[0]);
        case Term::Kind::choice:
            return fmt::format("({} ? {} : {})", parts[0], parts[1], parts[2]);
        case Term::Kind::infix:
            if (term.infix->op == syntax::Operator::remainder)
                return fmt::format("udop::formula::modulo({}, {})", parts[0], parts[1]);
            return fmt::format("Real({} {} {})", parts[0], term.infix->symbol, parts[1]);
        case Term::Kind::call:
            return fmt::format("udop::formula::{}({})", term.function->name, fmt::join(parts, ", "));
    }
    throw std::logic_error("unknown kind of term");
}

/// How one name of the formula gets its values.
struct Operand {
    std::string type;     ///< Of the member that the formula keeps.
    std::string initial;  ///< That member's value.
    bool is_array = false;
    std::string in_row;  ///< What a row keeps of it.
};

Operand operand_for(const std::string& name, const std::string& member, const Variant& variant) {
    const Udop& udop = *variant.udop;
    const int input = text::index_of(udop.inputs, name);
    if (input == none)
        return {"Real", fmt::format("Real(udop_real(call, {}))", text::index_of(udop.parameters, name)),
                false, member};
    const PortDeclaration& port = udop.inputs[input];
    const std::string element = alias_of(variant.type_of(port));
    const bool is_array = !port.axes.empty();
    return {fmt::format("udop::Array<const {}>", element),
            fmt::format("udop_port_of<{}, {}>{{udop_input(call, {})}}", element, port.axes.size(), input),
            is_array, fmt::format(fmt::runtime(is_array ? "&{}[first]" : "Real(*{}.origin)"), member)};
}

}  // namespace

std::string formula_code(const Variant& variant, const std::filesystem::path& prefix) {
    const Expression& formula = variant.udop->formula.value();
    std::map<std::string, std::string> operands;
    std::string members;
    std::string row_members;
    std::vector<std::string> initials;
    std::vector<std::string> in_row;
    for (const std::string& name : formula.names()) {
        const std::string member = "udop_of_" + name;
        const Operand operand = operand_for(name, member, variant);
        members += fmt::format("    {} {};\n", operand.type, member);
        row_members += operand.is_array
                           ? fmt::format("        decltype({}::origin) {};\n", operand.type, member)
                           : fmt::format("        Real {};\n", member);
        operands[name] = operand.is_array ? fmt::format("Real({}[offset])", member) : member;
        initials.push_back(operand.initial);
        in_row.push_back(operand.in_row);
    }
    return fill_template(prefix, "formula.cpp.in",
                         {{"FORMULA", comment_text(formula.text())},
                          {"REAL", alias_of(variant.type_of(variant.udop->outputs.front()))},
                          {"MEMBERS", members},
                          {"ROW_MEMBERS", row_members},
                          {"VALUE", code_of(syntax::parse(formula.text()), operands)},
                          {"IN_ROW", fmt::to_string(fmt::join(in_row, ", "))},
                          {"INITIALS", fmt::to_string(fmt::join(initials, ", "))}});
}

}  // namespace udop
