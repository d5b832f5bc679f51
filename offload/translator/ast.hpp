#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>

// Ways of looking at Clang's syntax tree that all the passes share.
namespace udop::translator {

using namespace clang;

/// Why a region stays on the CPU, in words for its author.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Always canonical declarations, in the order in which they were met.
using Variables = llvm::SetVector<const VarDecl*>;
using Statements = std::vector<const Stmt*>;

/// What runs as part of the statement. That is a directive's body, and not the operand of `sizeof`.
Statements children_of(const Stmt* statement);
void walk(const Stmt* statement, llvm::function_ref<void(const Stmt*)> visit);
bool has(const Stmt* statement, llvm::function_ref<bool(const Stmt*)> test);
/// A block's statements, or the statement alone.
Statements statements_of(const Stmt* statement);
/// From `root` down to `target`. Empty if it is not there.
Statements path_to(const Stmt* target, const Stmt* root);

bool is_loop(const Stmt* statement);
/// Whether it has a break, or a continue, that belongs to a statement around it.
bool breaks_out(const Stmt* statement);
bool continues_out(const Stmt* statement);

/// If the expression is just a variable.
const VarDecl* variable_of(const Expr* expression);
QualType type_of(const VarDecl* variable);
bool is_thread_private(const VarDecl* variable);
bool is_aggregate(QualType type);
bool holds_pointers(QualType type);
Variables mentioned_in(const Stmt* statement);
Variables declared_in(const Stmt* statement);
bool is_same(const Expr* a, const Expr* b, const ASTContext& context);
std::optional<long> constant_of(const Expr* expression, const ASTContext& context);

/// Of a struct's copy in C++, which C would show as a load or an assignment.
const Expr* copied_by(const Stmt* statement);
const CXXOperatorCallExpr* as_trivial_assignment(const Stmt* statement);

struct Access {
    const Expr* place;
    bool is_read;
    bool is_write;
};

/// The loads and stores of one node, or of a whole statement.
llvm::SmallVector<Access, 2> accesses_at(const Stmt* statement);
std::vector<Access> accesses_in(const Stmt* statement);

/// The array that a pointer expression has just decayed from.
const Expr* decayed_array(const Expr* pointer);
/// The mention of the variable that a place is, or is a part of. Null for a place behind a pointer or a reference.
const DeclRefExpr* named_root(const Expr* place);
/// By name.
Variables written_in(const Stmt* statement);
/// Those whose address is used for more than one load or store.
Variables escaping_in(const Stmt* statement);

/// Null for a function that has no body here.
const FunctionDecl* definition_of(const CallExpr* call);

template <class Clause>
Variables listed_in(const OMPExecutableDirective* directive) {
    Variables variables;
    for (const Clause* clause : directive->getClausesOfKind<Clause>())
        for (const Expr* item : clause->varlists())
            if (const VarDecl* variable = variable_of(item)) variables.insert(variable);
    return variables;
}

std::string quoted(const NamedDecl* declaration);
PresumedLoc place_of(const Stmt* statement, const ASTContext& context);

}  // namespace udop::translator
