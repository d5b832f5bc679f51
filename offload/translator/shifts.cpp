#include "offload/translator/shifts.hpp"

#include "offload/translator/team.hpp"
#include "udop/offload/site.hpp"

namespace udop::translator {
namespace {

/// The terms that are added to a pointer.
struct Shift {
    long constant = 0;
    bool has_forward = false;
    bool has_backward = false;

    void add(const Expr* term, bool is_negated, const ASTContext& context) {
        term = term->IgnoreParenCasts();
        const auto* binary = dyn_cast<BinaryOperator>(term);
        const auto* unary = dyn_cast<UnaryOperator>(term);
        const auto* element = unary != nullptr && unary->getOpcode() == UO_AddrOf
                                  ? dyn_cast<ArraySubscriptExpr>(unary->getSubExpr()->IgnoreParens())
                                  : nullptr;
        if (const std::optional<long> value = constant_of(term, context)) {
            constant += is_negated ? -*value : *value;
        } else if (binary != nullptr && (binary->isAdditiveOp() || binary->isCompoundAssignmentOp())) {
            add(binary->getLHS(), is_negated, context);
            add(binary->getRHS(),
                is_negated != (binary->getOpcode() == BO_Sub || binary->getOpcode() == BO_SubAssign),
                context);
        } else if (unary != nullptr && unary->getOpcode() == UO_Minus) {
            add(unary->getSubExpr(), !is_negated, context);
        } else if (element != nullptr) {
            add(element->getIdx(), is_negated, context);
        } else if (term->getType()->isIntegerType()) {
            const auto* factor = binary != nullptr && binary->getOpcode() == BO_Mul
                                     ? dyn_cast<UnaryOperator>(binary->getLHS()->IgnoreParenCasts())
                                     : nullptr;
            (is_negated != (factor != nullptr && factor->getOpcode() == UO_Minus) ? has_backward
                                                                                  : has_forward) = true;
        }
    }
};

void note(const Expr* value, const ASTContext& context, std::set<const Type*>& types) {
    if (value == nullptr || !value->getType()->isPointerType()) return;
    Shift shift;
    shift.add(value, false, context);
    const QualType target = value->IgnoreParenCasts()->getType()->isPointerType()
                                ? value->IgnoreParenCasts()->getType()->getPointeeType()
                                : value->getType()->getPointeeType();
    const bool is_small = !target->isArrayType() && !target->isIncompleteType() &&
                          !target->isFunctionType() &&
                          context.getTypeSizeInChars(target).getQuantity() <= offload::widest_offset;
    if (!shift.has_backward && (shift.has_forward || shift.constant >= (is_small ? -1 : 0))) return;
    for (const QualType type : {target, value->getType()->getPointeeType()})
        types.insert(context.getBaseElementType(type)->getUnqualifiedDesugaredType());
}

void visit(const Stmt* node, const ASTContext& context, std::set<const Type*>& types) {
    if (shares_work(node)) return;
    if (const auto* binary = dyn_cast<BinaryOperator>(node); binary != nullptr && binary->isAssignmentOp())
        note(binary->isCompoundAssignmentOp() ? binary : binary->getRHS(), context, types);
    if (const auto* exit = dyn_cast<ReturnStmt>(node)) note(exit->getRetValue(), context, types);
    if (const auto* call = dyn_cast<CallExpr>(node); call != nullptr && definition_of(call) != nullptr)
        for (const Expr* argument : call->arguments()) note(argument, context, types);
    for (const VarDecl* variable : isa<DeclStmt>(node) ? declared_in(node) : Variables())
        note(variable->getInit(), context, types);
    for (const Stmt* child : children_of(node)) visit(child, context, types);
}

}  // namespace

std::set<const Type*> find_shifted_types(const std::vector<const FunctionDecl*>& functions) {
    std::set<const Type*> types;
    for (const FunctionDecl* function : functions)
        if (!function->isTemplated()) visit(function->getBody(), function->getASTContext(), types);
    return types;
}

}  // namespace udop::translator
