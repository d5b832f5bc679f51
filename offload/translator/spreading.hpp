#pragma once

#include "offload/translator/independence.hpp"

namespace udop::translator {

/// How a work's loops are laid over the GPU's threads.
struct Spreading {
    /// Loops that each hold little but the next. Their iterations form one space.
    std::vector<Header> nest;
    std::vector<const Stmt*> nest_statements;  ///< With their directives.
    std::size_t fastest = 0;                   ///< The one in which neighbouring threads differ.
    /// Loops in the nest's body, with their reductions. If there are any, a warp runs each iteration, and shares these.
    std::map<const Stmt*, std::vector<Reduction>> lane_loops;
    std::set<const Stmt*> for_leader;  ///< The body's other statements that must run once only.
    std::vector<Guard> guards;
    bool needs_arrays_apart = false;
};

/// Only what the directive itself declares parallel.
Spreading spread_as_declared(const Work& work, const ASTContext& context);

/// Also the inner loops whose independence can be proved.
Spreading spread_by_proof(const Work& work, const ASTContext& context);

}  // namespace udop::translator
