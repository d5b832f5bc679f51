#include "offload/translator/effects.hpp"

#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

void add_unknown(bool is_write, Effects& effects) {
    (is_write ? effects.writes_anything : effects.reads_anything) = true;
}

void add_place(const Expr* place, bool is_write, Effects& effects);

void add_target(const Expr* pointer, bool is_write, Effects& effects) {
    pointer = pointer->IgnoreParens();
    const auto* cast = dyn_cast<CastExpr>(pointer);
    const auto* unary = dyn_cast<UnaryOperator>(pointer);
    const auto* binary = dyn_cast<BinaryOperator>(pointer);
    if (const Expr* array = decayed_array(pointer)) return add_place(array, is_write, effects);
    if (unary != nullptr && unary->getOpcode() == UO_AddrOf)
        return add_place(unary->getSubExpr(), is_write, effects);
    if (binary != nullptr && binary->isAdditiveOp())
        return add_target(binary->getLHS()->getType()->isPointerType() ? binary->getLHS() : binary->getRHS(),
                          is_write, effects);
    if (cast == nullptr) return add_unknown(is_write, effects);
    if (cast->getCastKind() == CK_NullToPointer) return;
    if (cast->getCastKind() == CK_NoOp || cast->getCastKind() == CK_BitCast)
        return add_target(cast->getSubExpr(), is_write, effects);
    const VarDecl* variable = cast->getCastKind() == CK_LValueToRValue ? variable_of(cast) : nullptr;
    if (variable == nullptr || !variable->getType()->isPointerType()) return add_unknown(is_write, effects);
    effects.roots[variable] |= is_write;
}

void add_place(const Expr* place, bool is_write, Effects& effects) {
    place = place->IgnoreParens();
    if (const auto* member = dyn_cast<MemberExpr>(place);
        member != nullptr && isa<FieldDecl>(member->getMemberDecl()) &&
        !member->getMemberDecl()->getType()->isReferenceType())
        return member->isArrow() ? add_target(member->getBase(), is_write, effects)
                                 : add_place(member->getBase(), is_write, effects);
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(place))
        return add_target(subscript->getBase(), is_write, effects);
    if (const auto* unary = dyn_cast<UnaryOperator>(place);
        unary != nullptr && unary->getOpcode() == UO_Deref)
        return add_target(unary->getSubExpr(), is_write, effects);
    if (isa<StringLiteral, PredefinedExpr, CompoundLiteralExpr>(place)) return;
    const VarDecl* variable = isa<DeclRefExpr>(place) ? variable_of(place) : nullptr;
    if (variable == nullptr) return add_unknown(is_write, effects);
    // Scalars never stay on the device.
    if (is_aggregate(variable->getType()) || variable->getType()->isReferenceType())
        effects.roots[variable] |= is_write;
}

/// Whether it does nothing to memory but the loads, stores and calls that show in it.
bool is_transparent(const Stmt* node) {
    if (const auto* construction = dyn_cast<CXXConstructExpr>(node))
        return construction->getConstructor()->isTrivial();
    if (isa<DeclStmt>(node))
        return llvm::none_of(declared_in(node), [](const VarDecl* variable) {
            return variable->getType().isDestructedType() != QualType::DK_none ||
                   variable->hasAttr<CleanupAttr>();
        });
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(node))
        return isa<OMPSimdDirective, OMPBarrierDirective, OMPFlushDirective, OMPAtomicDirective,
                   OMPMasterDirective, OMPCriticalDirective>(node) ||
               (isa<OMPSingleDirective>(node) && !directive->hasClausesOfKind<OMPCopyprivateClause>() &&
                !directive->hasClausesOfKind<OMPFirstprivateClause>());
    return isa<CastExpr, BinaryOperator, UnaryOperator, ParenExpr, DeclRefExpr, MemberExpr,
               ArraySubscriptExpr, CallExpr, ConditionalOperator, IntegerLiteral, FloatingLiteral,
               CharacterLiteral, StringLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
               UnaryExprOrTypeTraitExpr, InitListExpr, ImplicitValueInitExpr, CompoundLiteralExpr,
               PredefinedExpr, FullExpr, MaterializeTemporaryExpr, CXXDefaultArgExpr, CompoundStmt, IfStmt,
               ForStmt, WhileStmt, DoStmt, SwitchStmt, SwitchCase, BreakStmt, ContinueStmt, ReturnStmt,
               NullStmt, GotoStmt, LabelStmt, AttributedStmt>(node);
}

}  // namespace

Effects EffectFinder::effects_of(const Stmt* statement, const Variables& escaping, const Stmt* left_out) {
    Effects effects;
    visit(statement, left_out, effects);
    const Variables inside = declared_in(statement), written = written_in(statement);
    const bool calls_own = has(statement, [](const Stmt* node) {
        return isa<CallExpr>(node) && definition_of(cast<CallExpr>(node)) != nullptr;
    });
    effects.roots.remove_if([&](const auto& root) {
        const VarDecl* variable = root.first;
        if (is_aggregate(variable->getType()) && variable->hasLocalStorage())
            return inside.contains(variable) || !escaping.contains(variable);
        const bool may_move = variable->getType()->isPointerType() &&
                              (written.contains(variable) || escaping.contains(variable) ||
                               (variable->hasGlobalStorage() && calls_own));
        const bool has_no_size = variable->getType().getNonReferenceType()->isIncompleteType();
        if (!may_move && !has_no_size && !inside.contains(variable)) return false;
        add_unknown(root.second, effects);
        return true;
    });
    return effects;
}

void EffectFinder::visit(const Stmt* node, const Stmt* left_out, Effects& effects) {
    if (node == left_out) return;
    if (!is_transparent(node)) effects.writes_anything = true;
    for (const Access& access : accesses_at(node)) add_place(access.place, access.is_write, effects);
    if (const auto* call = dyn_cast<CallExpr>(node);
        call != nullptr && as_trivial_assignment(call) == nullptr)
        visit_call(call, effects);
    for (const Stmt* child : children_of(node)) visit(child, left_out, effects);
}

void EffectFinder::visit_call(const CallExpr* call, Effects& effects) {
    const Library library = library_of(call);
    if (library == Library::mathematics || library == Library::harmless) return;
    if (library != Library::unknown) {
        for (const Expr* argument : call->arguments()) {
            if (!argument->getType()->isPointerType()) continue;
            const QualType target = argument->getType()->getPointeeType();
            const bool is_stream =
                target->isRecordType() && target->getAsRecordDecl()->getName() == "_IO_FILE";
            if (!is_stream)
                add_target(argument, library != Library::reads_arguments && !target.isConstQualified(),
                           effects);
        }
        return;
    }
    const FunctionDecl* function = definition_of(call);
    if (function == nullptr || isa<CXXMethodDecl>(function)) return add_unknown(true, effects);
    if (careful_.contains(function)) return effects.careful_calls.push_back(call);
    const Effects& summary = summary_of(function);
    effects.reads_anything |= summary.reads_anything;
    effects.writes_anything |= summary.writes_anything;
}

const Effects& EffectFinder::summary_of(const FunctionDecl* function) {
    // This is what a call finds that the function makes to itself.
    const auto [known, is_new] = summaries_.try_emplace(function, Effects{.writes_anything = true});
    if (!is_new) return known->second;
    Effects summary = effects_of(function->getBody(), {});
    for (const auto& [variable, is_write] : summary.roots) add_unknown(is_write, summary);
    summary.writes_anything |= !summary.careful_calls.empty();
    return known->second = std::move(summary);
}

}  // namespace udop::translator
