#pragma once

#include "offload/translator/ast.hpp"

namespace udop::translator {

/// The memory that some host code may use, as far as it can be named before the code starts.
struct Effects {
    /// Whether each is written. A pointer stands for what it points to.
    llvm::MapVector<const VarDecl*, bool> roots;
    bool reads_anything = false;
    bool writes_anything = false;
    /// Of the functions that say themselves what they touch. What they do is not counted.
    std::vector<const CallExpr*> careful_calls;

    [[nodiscard]] bool is_empty() const { return roots.empty() && !reads_anything && !writes_anything; }
};

using Functions = std::set<const FunctionDecl*>;

class EffectFinder {
public:
    explicit EffectFinder(const Functions& careful) : careful_(careful) {}

    /// Without what happens within `left_out`. `escaping` are the function's variables whose address is taken.
    Effects effects_of(const Stmt* statement, const Variables& escaping, const Stmt* left_out = nullptr);

private:
    void visit(const Stmt* node, const Stmt* left_out, Effects& effects);
    void visit_call(const CallExpr* call, Effects& effects);
    const Effects& summary_of(const FunctionDecl* function);

    const Functions& careful_;
    std::map<const FunctionDecl*, Effects> summaries_;
};

}  // namespace udop::translator
