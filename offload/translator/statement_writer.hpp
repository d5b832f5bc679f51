#pragma once

#include "offload/translator/expression_writer.hpp"

namespace udop::translator {

/// Writes statements as whole lines. A directive within them gets a team of one thread. It throws Refusal.
class StatementWriter {
public:
    StatementWriter(const ASTContext& context, Names& names, TypeWriter& types)
        : expressions(context, names, types), context_(context), names_(names), types_(types) {}

    std::string write(const Stmt* statement);
    /// Without the braces of a block.
    std::string write_contents(const Stmt* statement);
    /// "name(parameters)" with its result type, then the qualifiers, then its body.
    std::string write_function(const FunctionDecl* function, std::string_view qualifiers);
    std::string declare(const VarDecl* variable);

    ExpressionWriter expressions;
    /// Gives the lines for the statements that the caller has its own way with.
    std::function<std::optional<std::string>(const Stmt*)> replace;
    bool is_on_device = true;

private:
    std::string write_control(const Stmt* statement);
    std::string write_block(const Stmt* statement);
    std::string write_switch(const SwitchStmt* choice);
    std::string write_for(const ForStmt* loop);
    std::string write_declarations(const DeclStmt* declarations);
    std::string write_directive(const OMPExecutableDirective* directive);
    std::string write_atomic(const OMPAtomicDirective* atomic);

    const ASTContext& context_;
    Names& names_;
    TypeWriter& types_;
};

/// Throws Refusal for a type that the GPU has no atomic operations on.
void check_atomic(QualType type, const ASTContext& context);

}  // namespace udop::translator
