#pragma once

#include "offload/translator/header.hpp"
#include "offload/translator/memory.hpp"
#include "offload/translator/team.hpp"
#include "offload/translator/updates.hpp"

namespace udop::translator {

/// A variable from outside, as the device gets it.
struct Capture {
    enum class Kind {
        constant,  ///< Known when compiling.
        value,
        pointer,  ///< By value, with what it leads to.
        address,
    };

    const VarDecl* variable;
    Kind kind;
};

/// Each thread folds into a sum of its own.
struct Reduction {
    const VarDecl* variable;
    Operator operation;
    bool is_element = false;  ///< Of the one element that the variable points to.
};

/// One `for` or `sections` directive, with the part that each of its variables plays.
struct Work {
    const OMPExecutableDirective* directive = nullptr;
    std::optional<Header> header;  ///< Nothing for sections.
    const Stmt* code = nullptr;    ///< The loop, or the block of sections.
    Variables privates;            ///< Declared outside, and set anew in each iteration.
    Variables lasts;
    std::vector<Capture> captures;
    std::vector<Reduction> reductions;
    Updates element_updates;  ///< Of a reduction's element.
    Updates atomic_updates;   ///< Of the arrays that are reduced.
    Variables agreed;         ///< All threads of the team must come with the same value.
    bool is_in_team = false;
    bool needs_company = false;
    const Expr* condition = nullptr;  ///< Of its `if` clause.
    std::unique_ptr<Memory> memory;

    [[nodiscard]] const Stmt* body() const { return header ? header->body() : code; }
    [[nodiscard]] const Capture* capture_of(const VarDecl* variable) const;
    [[nodiscard]] const Reduction* reduction_of(const VarDecl* variable) const;
};

/// Throws Refusal.
Work read_work(const OMPExecutableDirective* directive, const Team& team, const FunctionDecl* function);

/// The places of the sums that threads may add to in any order.
std::set<const Expr*> summed_places(const Work& work, const Stmt* body, const ASTContext& context);

}  // namespace udop::translator
