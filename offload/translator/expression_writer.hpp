#pragma once

#include "offload/translator/type_writer.hpp"

namespace udop::translator {

/// Writes C or C-like C++ as C++ with the same meaning. What it does not know, it refuses, by throwing Refusal.
class ExpressionWriter {
public:
    ExpressionWriter(const ASTContext& context, Names& names, TypeWriter& types)
        : context_(context), names_(names), types_(types) {}

    std::string write(const Expr* expression);
    /// With its conversion spelt out.
    std::string write_converted(const Expr* expression);
    std::string write_constant(const Expr* expression);

    /// For variables that are not written by their name.
    std::map<const VarDecl*, std::string> spellings;
    /// For the sizes of arrays that vary in length, by their expressions.
    std::map<const Expr*, std::string> extents;
    /// Whether a place may lie in the other side's memory, and so needs `udop_call.peek` and `poke`.
    std::function<bool(const Expr*)> is_remote;

private:
    std::string write_operation(const Expr* expression);
    std::string write_literal(const Expr* expression);
    std::string write_mention(const DeclRefExpr* mention);
    std::string write_cast(const CastExpr* cast);
    std::string write_unary(const UnaryOperator* unary);
    std::string write_binary(const BinaryOperator* binary);
    std::string write_subscript(const ArraySubscriptExpr* subscript);
    std::string write_call(const CallExpr* call);
    std::string write_list(const InitListExpr* list);
    std::string elements_in(QualType type);
    std::string write_store(const Expr* place, StringRef operation, const std::string& value);

    const ASTContext& context_;
    Names& names_;
    TypeWriter& types_;
};

}  // namespace udop::translator
