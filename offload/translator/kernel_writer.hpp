#pragma once

#include "offload/translator/spreading.hpp"
#include "offload/translator/statement_writer.hpp"

namespace udop::translator {

/// What the parts of one work's code share.
struct Desk {
    const Work& work;
    const ASTContext& context;
    Names& names;
    TypeWriter& types;
    StatementWriter statements;
    std::string name;  ///< Of the struct that holds the captures.
    std::map<const VarDecl*, std::string>
        results;  ///< The members that point to where reductions and last values go.
    std::vector<const VarDecl*> restricted;      ///< Pointers and arrays that no function uses.
    std::function<bool(const Expr*)> is_remote;  ///< For code that the host runs.
};

/// A struct of that name, derived from the desk's, with what udop/offload/launch.hpp asks of a Kernel. Throws Refusal.
std::string write_kernel(Desk& desk, const Spreading& spreading, const std::string& name);

/// The type that a captured array, pointer or reference has as a pointer.
QualType pointer_type_of(const VarDecl* variable, const ASTContext& context);

}  // namespace udop::translator
