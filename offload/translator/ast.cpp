#include "offload/translator/ast.hpp"

namespace udop::translator {
namespace {

template <class Jump>
bool jumps_out(const Stmt* statement) {
    if (isa<Jump>(statement)) return true;
    if (is_loop(statement) || (std::is_same_v<Jump, BreakStmt> && isa<SwitchStmt>(statement))) return false;
    return llvm::any_of(children_of(statement), jumps_out<Jump>);
}

/// In C++, a choice or an assignment is a place too.
void add_access(const Expr* place, bool is_read, bool is_write, llvm::SmallVector<Access, 2>& accesses) {
    place = place->IgnoreParens();
    const auto* cast = dyn_cast<CastExpr>(place);
    const auto* binary = dyn_cast<BinaryOperator>(place);
    const auto* unary = dyn_cast<UnaryOperator>(place);
    if (cast != nullptr && cast->getCastKind() == CK_NoOp) {
        add_access(cast->getSubExpr(), is_read, is_write, accesses);
    } else if (const auto* choice = dyn_cast<ConditionalOperator>(place)) {
        add_access(choice->getTrueExpr(), is_read, is_write, accesses);
        add_access(choice->getFalseExpr(), is_read, is_write, accesses);
    } else if (binary != nullptr && (binary->isCommaOp() || binary->isAssignmentOp())) {
        add_access(binary->isCommaOp() ? binary->getRHS() : binary->getLHS(), is_read, is_write, accesses);
    } else if (unary != nullptr && unary->isIncrementDecrementOp()) {
        add_access(unary->getSubExpr(), is_read, is_write, accesses);
    } else if (!isa<MaterializeTemporaryExpr>(place)) {
        accesses.push_back({place, is_read, is_write});
    }
}

}  // namespace

Statements children_of(const Stmt* statement) {
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement))
        return directive->isStandaloneDirective() || !directive->hasAssociatedStmt()
                   ? Statements()
                   : Statements{directive->getRawStmt()};
    if (isa<UnaryExprOrTypeTraitExpr>(statement)) return {};
    if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(statement)) return {argument->getExpr()};
    if (const auto* generic = dyn_cast<GenericSelectionExpr>(statement);
        generic != nullptr && !generic->isResultDependent())
        return {generic->getResultExpr()};
    Statements children;
    llvm::copy_if(statement->children(), back_inserter(children),
                  [](const Stmt* child) { return child != nullptr; });
    return children;
}

void walk(const Stmt* statement, llvm::function_ref<void(const Stmt*)> visit) {
    if (statement == nullptr) return;
    visit(statement);
    for (const Stmt* child : children_of(statement)) walk(child, visit);
}

bool has(const Stmt* statement, llvm::function_ref<bool(const Stmt*)> test) {
    return statement != nullptr &&
           (test(statement) ||
            llvm::any_of(children_of(statement), [&](const Stmt* child) { return has(child, test); }));
}

Statements statements_of(const Stmt* statement) {
    return isa<CompoundStmt>(statement) ? children_of(statement) : Statements{statement};
}

Statements path_to(const Stmt* target, const Stmt* root) {
    if (root == target) return {root};
    for (const Stmt* child : children_of(root))
        if (Statements path = path_to(target, child); !path.empty()) {
            path.insert(path.begin(), root);
            return path;
        }
    return {};
}

bool is_loop(const Stmt* statement) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement); }
bool breaks_out(const Stmt* statement) { return jumps_out<BreakStmt>(statement); }
bool continues_out(const Stmt* statement) { return jumps_out<ContinueStmt>(statement); }

const VarDecl* variable_of(const Expr* expression) {
    const auto* mention = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
    const auto* variable = mention == nullptr ? nullptr : dyn_cast<VarDecl>(mention->getDecl());
    return variable == nullptr ? nullptr : variable->getCanonicalDecl();
}

QualType type_of(const VarDecl* variable) {
    return variable->getMostRecentDecl()->getType().getCanonicalType();
}

bool is_thread_private(const VarDecl* variable) {
    return variable->getTLSKind() != VarDecl::TLS_None ||
           llvm::any_of(variable->redecls(), [](const VarDecl* declaration) {
               return declaration->hasAttr<OMPThreadPrivateDeclAttr>();
           });
}

bool is_aggregate(QualType type) { return type->isArrayType() || type->isRecordType(); }

bool holds_pointers(QualType type) {
    const Type* element = type->getBaseElementTypeUnsafe();
    const RecordDecl* record = element->getAsRecordDecl();
    return element->isPointerType() || element->isReferenceType() ||
           (record != nullptr && llvm::any_of(record->fields(), [](const FieldDecl* field) {
                return holds_pointers(field->getType());
            }));
}

Variables mentioned_in(const Stmt* statement) {
    Variables variables;
    walk(statement, [&](const Stmt* node) {
        if (const auto* mention = dyn_cast<DeclRefExpr>(node))
            if (const VarDecl* variable = variable_of(mention)) variables.insert(variable);
    });
    return variables;
}

Variables declared_in(const Stmt* statement) {
    Variables variables;
    walk(statement, [&](const Stmt* node) {
        if (const auto* declarations = dyn_cast<DeclStmt>(node))
            for (const Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration);
                    variable != nullptr && !variable->hasExternalStorage())
                    variables.insert(variable);
    });
    return variables;
}

bool is_same(const Expr* a, const Expr* b, const ASTContext& context) {
    llvm::FoldingSetNodeID first, second;
    a->IgnoreParenImpCasts()->Profile(first, context, true);
    b->IgnoreParenImpCasts()->Profile(second, context, true);
    return first == second;
}

std::optional<long> constant_of(const Expr* expression, const ASTContext& context) {
    Expr::EvalResult result;
    if (expression->isValueDependent() || !expression->EvaluateAsInt(result, context) ||
        result.Val.getInt().getSignificantBits() > 64)
        return std::nullopt;
    return result.Val.getInt().getExtValue();
}

const Expr* copied_by(const Stmt* statement) {
    const auto* construction = dyn_cast<CXXConstructExpr>(statement);
    return construction != nullptr && construction->getConstructor()->isTrivial() &&
                   construction->getNumArgs() == 1
               ? construction->getArg(0)
               : nullptr;
}

const CXXOperatorCallExpr* as_trivial_assignment(const Stmt* statement) {
    const auto* call = dyn_cast<CXXOperatorCallExpr>(statement);
    return call != nullptr && call->getOperator() == OO_Equal && call->getDirectCallee() != nullptr &&
                   call->getDirectCallee()->isTrivial()
               ? call
               : nullptr;
}

llvm::SmallVector<Access, 2> accesses_at(const Stmt* statement) {
    llvm::SmallVector<Access, 2> accesses;
    if (const auto* cast = dyn_cast<CastExpr>(statement)) {
        if (cast->getCastKind() == CK_LValueToRValue) add_access(cast->getSubExpr(), true, false, accesses);
    } else if (const auto* binary = dyn_cast<BinaryOperator>(statement)) {
        if (binary->isAssignmentOp())
            add_access(binary->getLHS(), binary->isCompoundAssignmentOp(), true, accesses);
    } else if (const auto* unary = dyn_cast<UnaryOperator>(statement)) {
        if (unary->isIncrementDecrementOp()) add_access(unary->getSubExpr(), true, true, accesses);
    } else if (const Expr* source = copied_by(statement)) {
        add_access(source, true, false, accesses);
    } else if (const CXXOperatorCallExpr* assignment = as_trivial_assignment(statement)) {
        add_access(assignment->getArg(0), false, true, accesses);
        add_access(assignment->getArg(1), true, false, accesses);
    } else if (const auto* call = dyn_cast<CallExpr>(statement)) {
        for (const Expr* argument : call->arguments())
            if (argument->isGLValue() && argument->getType().isConstQualified() &&
                argument->getType()->isArithmeticType())
                add_access(argument, true, false, accesses);
    }
    return accesses;
}

std::vector<Access> accesses_in(const Stmt* statement) {
    std::vector<Access> accesses;
    walk(statement, [&](const Stmt* node) { llvm::append_range(accesses, accesses_at(node)); });
    return accesses;
}

const Expr* decayed_array(const Expr* pointer) {
    const auto* cast = dyn_cast<CastExpr>(pointer->IgnoreParens());
    return cast != nullptr && cast->getCastKind() == CK_ArrayToPointerDecay ? cast->getSubExpr() : nullptr;
}

const DeclRefExpr* named_root(const Expr* place) {
    place = place->IgnoreParens();
    if (const auto* member = dyn_cast<MemberExpr>(place))
        return member->isArrow() || member->getMemberDecl()->getType()->isReferenceType()
                   ? nullptr
                   : named_root(member->getBase());
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(place)) {
        const Expr* array = decayed_array(subscript->getBase());
        return array == nullptr ? nullptr : named_root(array);
    }
    const auto* mention = dyn_cast<DeclRefExpr>(place);
    return mention != nullptr && isa<VarDecl>(mention->getDecl()) &&
                   !mention->getDecl()->getType()->isReferenceType()
               ? mention
               : nullptr;
}

Variables written_in(const Stmt* statement) {
    Variables variables;
    for (const Access& access : accesses_in(statement))
        if (const DeclRefExpr* root = named_root(access.place); root != nullptr && access.is_write)
            variables.insert(variable_of(root));
    return variables;
}

Variables escaping_in(const Stmt* statement) {
    std::set<const Stmt*> accessed;
    for (const Access& access : accesses_in(statement)) accessed.insert(named_root(access.place));
    Variables variables;
    walk(statement, [&](const Stmt* node) {
        if (const auto* mention = dyn_cast<DeclRefExpr>(node);
            mention != nullptr && !accessed.contains(node) && named_root(mention) != nullptr)
            variables.insert(variable_of(mention));
    });
    return variables;
}

const FunctionDecl* definition_of(const CallExpr* call) {
    const FunctionDecl* definition = nullptr;
    const FunctionDecl* callee = call->getDirectCallee();
    return callee != nullptr && callee->hasBody(definition) && !callee->isWeak() ? definition : nullptr;
}

std::string quoted(const NamedDecl* declaration) { return "'" + declaration->getNameAsString() + "'"; }

PresumedLoc place_of(const Stmt* statement, const ASTContext& context) {
    return context.getSourceManager().getPresumedLoc(statement->getBeginLoc());
}

}  // namespace udop::translator
