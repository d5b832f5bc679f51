#pragma once

#include "offload/translator/ast.hpp"

namespace udop::translator {

/// A `for` loop in OpenMP's canonical form, over an integer or a pointer.
struct Header {
    const ForStmt* loop = nullptr;
    const VarDecl* variable = nullptr;
    const Expr* first = nullptr;
    BinaryOperatorKind test = BO_LT;  ///< With the variable on its left.
    const Expr* bound = nullptr;      ///< In the type of the comparison.
    const Expr* step = nullptr;       ///< Null for 1.
    bool is_step_negated = false;

    [[nodiscard]] const Stmt* body() const { return loop->getBody(); }
    [[nodiscard]] std::vector<const Expr*> parts() const;
};

/// It looks through `#pragma omp simd` and other directives of one loop.
std::optional<Header> header_of(const Stmt* statement);

}  // namespace udop::translator
