#pragma once

#include "offload/translator/ast.hpp"

namespace udop::translator {

/// What the threads that come to a `for` or `sections` have for themselves.
struct Team {
    /// Of the parallel region, or of the function if it has none. Null for a combined directive.
    const Stmt* body = nullptr;
    Variables own;
    Variables with_value;  ///< Those of them that code outside the shared loops sets.
    Variables differing;   ///< Those whose value may depend on the thread.
    /// Those that may be read without their name: by a reduction, or through a pointer.
    Variables outliving;
    Variables arguments;         ///< Those that the function's callers choose.
    bool may_be_serial = false;  ///< It has an `if` clause.
};

/// `region` is null for a loop that a function leaves to its caller's team.
Team read_team(const OMPExecutableDirective* region, const FunctionDecl* function);

/// `for`, `sections`, and their combinations with `parallel`.
bool shares_work(const Stmt* statement);

}  // namespace udop::translator
