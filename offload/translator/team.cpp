#include "offload/translator/team.hpp"

#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

class Tracer {
public:
    explicit Tracer(Team& team) : team_(team) {}

    /// In a `chosen` statement, the threads may not all be alike.
    void visit(const Stmt* statement, bool is_chosen) {
        if (shares_work(statement)) return;
        if (isa<Expr, DeclStmt>(statement)) return assign(statement, is_chosen);
        const Statements children = children_of(statement);
        const auto is_differing_test = [&](const Stmt* child) { return isa<Expr>(child) && differs(child); };
        is_chosen |= isa<OMPExecutableDirective>(statement) ||
                     (!isa<CompoundStmt>(statement) && llvm::any_of(children, is_differing_test));
        const auto may_leave = [&](const Stmt* node) {
            const auto* choice = dyn_cast<IfStmt>(node);
            return choice != nullptr && differs(choice->getCond()) && has(choice, [](const Stmt* inner) {
                       return isa<BreakStmt, ContinueStmt, GotoStmt>(inner);
                   });
        };
        is_chosen |= !has(statement, shares_work) && has(statement, may_leave);
        for (const Stmt* child : children) visit(child, is_chosen);
    }

private:
    [[nodiscard]] bool differs(const Stmt* statement) const {
        const auto is_own = [&](const VarDecl* variable) { return team_.own.contains(variable); };
        const auto is_differing = [&](const VarDecl* variable) {
            return team_.differing.contains(variable) || is_thread_private(variable);
        };
        return llvm::any_of(mentioned_in(statement), is_differing) ||
               llvm::any_of(escaping_in(statement), is_own) || has(statement, [](const Stmt* node) {
                   const auto* call = dyn_cast<CallExpr>(node);
                   return isa<CXXNewExpr>(node) ||
                          (call != nullptr && library_name(call) != "omp_get_num_threads" &&
                           !calls_only_pure(call));
               });
    }

    void assign(const Stmt* statement, bool is_chosen) {
        Variables set = written_in(statement);
        set.set_union(escaping_in(statement));
        team_.outliving.set_union(escaping_in(statement));
        const bool is_differing = is_chosen || differs(statement);
        for (const VarDecl* variable : set) note(variable, is_differing);
        for (const VarDecl* variable : declared_in(statement))
            if (const auto* made = dyn_cast_or_null<CXXConstructExpr>(variable->getInit());
                variable->hasInit() && (made == nullptr || made->getNumArgs() > 0))
                note(variable, is_chosen || differs(variable->getInit()));
    }

    void note(const VarDecl* variable, bool is_differing) {
        if (!team_.own.contains(variable)) return;
        team_.with_value.insert(variable);
        if (is_differing) team_.differing.insert(variable);
    }

    Team& team_;
};

}  // namespace

bool shares_work(const Stmt* statement) {
    return isa<OMPForDirective, OMPForSimdDirective, OMPSectionsDirective, OMPParallelForDirective,
               OMPParallelForSimdDirective, OMPParallelSectionsDirective>(statement);
}

Team read_team(const OMPExecutableDirective* region, const FunctionDecl* function) {
    Team team{.body = region != nullptr ? region->getRawStmt() : function->getBody()};
    if (region != nullptr) {
        team.own = listed_in<OMPPrivateClause>(region);
        team.with_value = listed_in<OMPFirstprivateClause>(region);
        team.with_value.set_union(listed_in<OMPReductionClause>(region));
        team.outliving = listed_in<OMPReductionClause>(region);
        team.may_be_serial = region->hasClausesOfKind<OMPIfClause>();
    } else {
        team.arguments.insert(function->param_begin(), function->param_end());
        team.with_value = team.arguments;
    }
    team.own.set_union(team.with_value);
    for (const VarDecl* variable : declared_in(team.body))
        if (variable->hasLocalStorage()) team.own.insert(variable);
    for (std::size_t known = -1; std::exchange(known, team.differing.size()) != team.differing.size();)
        Tracer(team).visit(team.body, false);
    return team;
}

}  // namespace udop::translator
