#pragma once

#include "offload/translator/ast.hpp"

// Statements that fold a value into a place.
namespace udop::translator {

/// The name of one in udop/offload/operators.hpp.
using Operator = std::string_view;

struct Update {
    const Expr* place;
    Operator operation;
    const Expr* operand;  ///< Null for 1.
    bool is_negated = false;
    /// In `x = x + a - b`, the operations after the first.
    std::vector<const BinaryOperator*> further;
};

/// Empty for an operator that has none.
Operator operator_for(BinaryOperatorKind kind);

/// `x += e`, `x = e * x`, `x++`, `if (e > x) x = e`, `x = fmax(x, e)`, `x = x < e ? x : e` and their like.
std::optional<Update> update_of(const Stmt* statement, const ASTContext& context);

/// By statement.
using Updates = std::map<const Stmt*, Update>;

/// Nothing unless the variable is used only as the place, or the array, of updates with one operator.
std::optional<Updates> updates_to(const VarDecl* variable, const Stmt* statement, const ASTContext& context);

}  // namespace udop::translator
