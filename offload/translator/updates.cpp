#include "offload/translator/updates.hpp"

#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

class UpdateReader {
public:
    explicit UpdateReader(const ASTContext& context) : context_(context) {}

    [[nodiscard]] std::optional<Update> read(const Stmt* statement) const {
        if (const auto* choice = dyn_cast<IfStmt>(statement)) return read_if(choice);
        const auto* expression = dyn_cast<Expr>(statement);
        if (expression == nullptr) return std::nullopt;
        expression = expression->IgnoreParenImpCasts();
        if (const auto* unary = dyn_cast<UnaryOperator>(expression);
            unary != nullptr && unary->isIncrementDecrementOp())
            return Update{unary->getSubExpr(), "Add", nullptr, unary->isDecrementOp()};
        const auto* assignment = dyn_cast<BinaryOperator>(expression);
        if (assignment == nullptr || !assignment->isAssignmentOp()) return std::nullopt;
        if (assignment->isCompoundAssignmentOp())
            return folding(assignment->getLHS(),
                           BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode()),
                           assignment->getRHS());
        return read_value(assignment->getLHS(), assignment->getRHS()->IgnoreParenImpCasts());
    }

private:
    [[nodiscard]] bool same(const Expr* a, const Expr* b) const { return is_same(a, b, context_); }

    static std::optional<Update> folding(const Expr* place, BinaryOperatorKind kind, const Expr* operand) {
        if (kind == BO_Div || kind == BO_Shl || kind == BO_Shr || operator_for(kind).empty())
            return std::nullopt;
        return Update{place, kind == BO_Sub ? "Add" : operator_for(kind), operand, kind == BO_Sub};
    }

    [[nodiscard]] std::optional<Update> read_value(const Expr* place, const Expr* value) const {
        if (const auto* binary = dyn_cast<BinaryOperator>(value)) {
            if (same(binary->getLHS(), place)) return folding(place, binary->getOpcode(), binary->getRHS());
            if (same(binary->getRHS(), place) && binary->getOpcode() != BO_Sub)
                return folding(place, binary->getOpcode(), binary->getLHS());
            std::optional<Update> start = binary->isAdditiveOp()
                                              ? read_value(place, binary->getLHS()->IgnoreParenImpCasts())
                                              : std::nullopt;
            if (!start || start->operation != "Add") return std::nullopt;
            start->further.push_back(binary);
            return start;
        }
        if (const auto* choice = dyn_cast<ConditionalOperator>(value)) {
            if (same(choice->getFalseExpr(), place))
                return extreme(place, choice->getTrueExpr(), choice->getCond(), true);
            if (same(choice->getTrueExpr(), place))
                return extreme(place, choice->getFalseExpr(), choice->getCond(), false);
        } else if (const auto* call = dyn_cast<CallExpr>(value); call != nullptr && call->getNumArgs() == 2) {
            const std::string name = library_name(call);
            const bool is_standard = library_of(call) == Library::mathematics ||
                                     (!name.empty() && call->getDirectCallee()->isInStdNamespace());
            const bool is_max = name == "max" || name.starts_with("fmax"),
                       is_min = name == "min" || name.starts_with("fmin");
            for (const int side : {0, 1})
                if (is_standard && (is_max || is_min) && same(call->getArg(side), place))
                    return Update{place, is_max ? "Max" : "Min", call->getArg(1 - side)};
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Update> read_if(const IfStmt* choice) const {
        const Statements body = statements_of(choice->getThen());
        const auto* assignment = body.size() == 1 ? dyn_cast<BinaryOperator>(body.front()) : nullptr;
        if (choice->getElse() != nullptr || assignment == nullptr || assignment->getOpcode() != BO_Assign)
            return std::nullopt;
        return extreme(assignment->getLHS(), assignment->getRHS(), choice->getCond(), true);
    }

    /// The place takes the operand when the condition is `taken_if`.
    [[nodiscard]] std::optional<Update> extreme(const Expr* place, const Expr* operand, const Expr* condition,
                                                bool taken_if) const {
        const auto* test = dyn_cast<BinaryOperator>(condition->IgnoreParenImpCasts());
        if (test == nullptr || !test->isRelationalOp() || !written_in(operand).empty() ||
            !calls_only_pure(operand))
            return std::nullopt;
        const bool is_left = same(test->getLHS(), operand) && same(test->getRHS(), place);
        if (!is_left && !(same(test->getRHS(), operand) && same(test->getLHS(), place))) return std::nullopt;
        const bool is_greater = test->getOpcode() == BO_GT || test->getOpcode() == BO_GE;
        return Update{place, (is_greater == is_left) == taken_if ? "Max" : "Min", operand};
    }

    const ASTContext& context_;
};

/// Whether the place is the variable, or one of its elements.
bool is_in(const Expr* place, const VarDecl* variable) {
    place = place->IgnoreParenImpCasts();
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(place))
        return is_in(subscript->getBase(), variable) && !mentioned_in(subscript->getIdx()).contains(variable);
    if (const auto* unary = dyn_cast<UnaryOperator>(place))
        return unary->getOpcode() == UO_Deref && variable_of(unary->getSubExpr()) == variable;
    return variable_of(place) == variable;
}

bool collect(const VarDecl* variable, const Stmt* statement, const ASTContext& context, Updates& updates) {
    if (const std::optional<Update> update = update_of(statement, context);
        update && is_in(update->place, variable)) {
        const bool agrees = updates.empty() || updates.begin()->second.operation == update->operation;
        updates.emplace(statement, *update);
        return agrees && update->place->getType()->isArithmeticType() &&
               !mentioned_in(update->operand).contains(variable) &&
               llvm::none_of(update->further, [&](const BinaryOperator* term) {
                   return mentioned_in(term->getRHS()).contains(variable);
               });
    }
    if (isa<Expr, DeclStmt>(statement)) return !mentioned_in(statement).contains(variable);
    // The value of an update in a condition would be used.
    const auto* choice = dyn_cast<IfStmt>(statement);
    if (choice != nullptr && mentioned_in(choice->getCond()).contains(variable)) return false;
    return llvm::all_of(children_of(statement),
                        [&](const Stmt* child) { return collect(variable, child, context, updates); });
}

}  // namespace

Operator operator_for(BinaryOperatorKind kind) {
    static const std::map<BinaryOperatorKind, Operator> names{
        {BO_Add, "Add"},        {BO_Sub, "Subtract"}, {BO_Mul, "Multiply"}, {BO_Div, "Divide"},
        {BO_And, "BitAnd"},     {BO_Or, "BitOr"},     {BO_Xor, "BitXor"},   {BO_Shl, "ShiftLeft"},
        {BO_Shr, "ShiftRight"}, {BO_LAnd, "And"},     {BO_LOr, "Or"}};
    const auto found = names.find(kind);
    return found == names.end() ? "" : found->second;
}

std::optional<Update> update_of(const Stmt* statement, const ASTContext& context) {
    return UpdateReader(context).read(statement);
}

std::optional<Updates> updates_to(const VarDecl* variable, const Stmt* statement, const ASTContext& context) {
    Updates updates;
    return collect(variable, statement, context, updates) ? std::optional(updates) : std::nullopt;
}

}  // namespace udop::translator
