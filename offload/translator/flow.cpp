#include "offload/translator/flow.hpp"

#include "offload/translator/header.hpp"

namespace udop::translator {
namespace {

bool ends_in_jump(const Stmt* statement) {
    const Statements all = statements_of(statement);
    return !all.empty() && isa<ContinueStmt, BreakStmt, ReturnStmt>(all.back());
}

/// The variables whose address a node takes, or gives to a function.
Variables lent_by(const Stmt* statement) {
    Variables variables;
    const auto lend = [&](const Expr* place) {
        if (const DeclRefExpr* root = named_root(place)) variables.insert(variable_of(root));
    };
    if (const auto* unary = dyn_cast<UnaryOperator>(statement);
        unary != nullptr && unary->getOpcode() == UO_AddrOf)
        lend(unary->getSubExpr());
    if (const auto* call = dyn_cast<CallExpr>(statement))
        for (const Expr* argument : call->arguments())
            if (const Expr* bare = argument->IgnoreParenCasts();
                bare->getType()->isArrayType() ||
                (argument->isGLValue() && !argument->getType().isConstQualified()))
                lend(bare);
    return variables;
}

class Follower {
public:
    explicit Follower(Rigour rigour) : is_lenient_(rigour == Rigour::lenient) {}

    void visit(const Stmt* statement) {
        if (statement == nullptr) return;
        const auto* binary = dyn_cast<BinaryOperator>(statement);
        if (binary != nullptr && binary->getOpcode() == BO_Assign)
            return assign(binary->getLHS(), binary->getRHS());
        if (const CXXOperatorCallExpr* assignment = as_trivial_assignment(statement))
            return assign(assignment->getArg(0), assignment->getArg(1));
        if (binary != nullptr && binary->isLogicalOp())
            return branch(binary->getLHS(), binary->getRHS(), nullptr);
        if (const auto* choice = dyn_cast<ConditionalOperator>(statement))
            return branch(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
        if (const auto* choice = dyn_cast<IfStmt>(statement)) {
            visit(choice->getInit());
            visit(choice->getConditionVariableDeclStmt());
            return branch(choice->getCond(), choice->getThen(), choice->getElse());
        }
        if (const auto* loop = dyn_cast<ForStmt>(statement)) {
            visit(loop->getInit());
            return repeat(loop->getCond(), loop->getBody(), loop->getInc());
        }
        if (const auto* loop = dyn_cast<WhileStmt>(statement))
            return repeat(loop->getCond(), loop->getBody(), nullptr);
        if (const auto* loop = dyn_cast<DoStmt>(statement))
            return repeat(nullptr, loop->getBody(), loop->getCond());
        if (const auto* choice = dyn_cast<SwitchStmt>(statement)) return select(choice);
        if (const auto* directive = dyn_cast<OMPExecutableDirective>(statement)) return enter(directive);
        if (const auto* mention = dyn_cast<DeclRefExpr>(statement)) return use(variable_of(mention));
        if (is_lenient_) flow.defined.set_union(lent_by(statement));
        for (const Stmt* child : children_of(statement)) visit(child);
        if (isa<DeclStmt>(statement)) flow.defined.set_union(declared_in(statement));
    }

    Flow flow;

private:
    void use(const VarDecl* variable) {
        if (variable != nullptr && !flow.defined.contains(variable)) flow.exposed.insert(variable);
    }

    void assign(const Expr* place, const Expr* value) {
        visit(value);
        const DeclRefExpr* root = named_root(place);
        if (root != nullptr && (is_lenient_ || root == place->IgnoreParens()))
            flow.defined.insert(variable_of(root));
        visit(place);
    }

    void branch(const Stmt* test, const Stmt* first, const Stmt* second) {
        visit(test);
        const Variables before = flow.defined;
        visit(first);
        const Variables after_first = std::exchange(flow.defined, before);
        visit(second);
        if (second != nullptr && ends_in_jump(second))
            flow.defined = after_first;
        else if (!ends_in_jump(first))
            flow.defined.remove_if([&](const VarDecl* variable) { return !after_first.contains(variable); });
    }

    void repeat(const Stmt* test, const Stmt* body, const Stmt* increment) {
        visit(test);
        const Variables before = flow.defined;
        visit(body);
        if (continues_out(body)) keep_only(before);
        visit(increment);
        keep_only(before);
    }

    void select(const SwitchStmt* choice) {
        visit(choice->getCond());
        const Variables before = flow.defined;
        Variables in_any = before;
        for (const Stmt* statement : statements_of(choice->getBody())) {
            if (isa<SwitchCase>(statement)) flow.defined = before;
            visit(statement);
            in_any.set_union(flow.defined);
        }
        flow.defined = in_any;
        keep_only(before);
    }

    void keep_only(const Variables& sure) {
        if (!is_lenient_)
            flow.defined.remove_if([&](const VarDecl* variable) { return !sure.contains(variable); });
    }

    void enter(const OMPExecutableDirective* directive) {
        for (const VarDecl* variable : listed_in<OMPFirstprivateClause>(directive)) use(variable);
        const Variables own = made_private_by(directive), before = flow.defined;
        flow.defined.set_union(own);
        for (const Stmt* child : children_of(directive)) visit(child);
        // Only some of a team run these.
        if (isa<OMPSingleDirective, OMPMasterDirective, OMPSectionDirective>(directive))
            flow.defined = before;
        flow.defined.set_subtract(own);
    }

    bool is_lenient_;
};

}  // namespace

Flow flow_of(const Statements& statements, Rigour rigour) {
    Follower follower(rigour);
    for (const Stmt* statement : statements) follower.visit(statement);
    return follower.flow;
}

Variables live_after(const Stmt* statement, const Stmt* scope) {
    const Statements path = path_to(statement, scope);
    Statements later;
    for (std::size_t depth = path.size(); depth-- > 1;) {
        const Stmt* parent = path[depth - 1];
        const Statements siblings = children_of(parent);
        if (isa<CompoundStmt>(parent))
            later.insert(later.end(), llvm::find(siblings, path[depth]) + 1, siblings.end());
        if (is_loop(parent)) later.push_back(parent);
    }
    return flow_of(later, Rigour::strict).exposed;
}

Variables made_private_by(const OMPExecutableDirective* directive) {
    Variables variables = listed_in<OMPPrivateClause>(directive);
    if (const auto* loops = dyn_cast<OMPLoopDirective>(directive)) {
        unsigned left = loops->getLoopsNumber();
        walk(directive->getRawStmt(), [&](const Stmt* node) {
            if (!isa<ForStmt>(node) || left == 0) return;
            left--;
            if (const std::optional<Header> header = header_of(node)) variables.insert(header->variable);
        });
    }
    return variables;
}

}  // namespace udop::translator
