#include "offload/translator/header.hpp"

namespace udop::translator {
namespace {

const BinaryOperator* as_binary(const Stmt* statement) {
    const auto* expression = dyn_cast_or_null<Expr>(statement);
    return expression == nullptr ? nullptr : dyn_cast<BinaryOperator>(expression->IgnoreParenImpCasts());
}

bool read_start(const Stmt* start, Header& header) {
    if (const BinaryOperator* assignment = as_binary(start);
        assignment != nullptr && assignment->getOpcode() == BO_Assign) {
        header.variable = variable_of(assignment->getLHS());
        header.first = assignment->getRHS();
    } else if (const auto* declaration = dyn_cast_or_null<DeclStmt>(start);
               declaration != nullptr && declaration->isSingleDecl()) {
        header.variable = dyn_cast<VarDecl>(declaration->getSingleDecl());
        header.first = header.variable == nullptr ? nullptr : header.variable->getInit();
    }
    return header.variable != nullptr && header.first != nullptr &&
           (header.variable->getType()->isIntegerType() || header.variable->getType()->isPointerType());
}

bool read_test(const BinaryOperator* test, Header& header) {
    if (test == nullptr || !(test->isRelationalOp() || test->getOpcode() == BO_NE)) return false;
    const bool is_left = variable_of(test->getLHS()) == header.variable;
    header.test = is_left ? test->getOpcode() : BinaryOperator::reverseComparisonOp(test->getOpcode());
    header.bound = is_left ? test->getRHS() : test->getLHS();
    return (is_left || variable_of(test->getRHS()) == header.variable) &&
           !header.bound->getType()->isFloatingType();
}

bool read_step(const Expr* increment, Header& header) {
    if (increment == nullptr) return false;
    if (const auto* unary = dyn_cast<UnaryOperator>(increment->IgnoreParens())) {
        header.is_step_negated = unary->isDecrementOp();
        return unary->isIncrementDecrementOp() && variable_of(unary->getSubExpr()) == header.variable;
    }
    const BinaryOperator* change = as_binary(increment);
    if (change == nullptr || variable_of(change->getLHS()) != header.variable) return false;
    if (change->getOpcode() == BO_AddAssign || change->getOpcode() == BO_SubAssign) {
        header.step = change->getRHS();
        header.is_step_negated = change->getOpcode() == BO_SubAssign;
    } else if (const BinaryOperator* sum = as_binary(change->getRHS());
               change->getOpcode() == BO_Assign && sum != nullptr && sum->isAdditiveOp()) {
        header.is_step_negated = sum->getOpcode() == BO_Sub;
        if (variable_of(sum->getLHS()) == header.variable)
            header.step = sum->getRHS();
        else if (variable_of(sum->getRHS()) == header.variable && !header.is_step_negated)
            header.step = sum->getLHS();
    }
    return header.step != nullptr && header.step->getType()->isIntegerType();
}

}  // namespace

std::vector<const Expr*> Header::parts() const {
    return step != nullptr ? std::vector{first, bound, step} : std::vector{first, bound};
}

std::optional<Header> header_of(const Stmt* statement) {
    if (const auto* directive = dyn_cast<OMPLoopDirective>(statement)) statement = directive->getRawStmt();
    Header header{.loop = dyn_cast<ForStmt>(statement)};
    if (header.loop == nullptr || !read_start(header.loop->getInit(), header) ||
        !read_test(as_binary(header.loop->getCond()), header) || !read_step(header.loop->getInc(), header))
        return std::nullopt;
    for (const Expr* part : header.parts())
        if (mentioned_in(part).contains(header.variable) || !written_in(part).empty()) return std::nullopt;
    return header;
}

}  // namespace udop::translator
