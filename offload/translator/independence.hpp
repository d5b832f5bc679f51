#pragma once

#include "offload/translator/subscripts.hpp"

namespace udop::translator {

/// A sum of products, for the host to work out.
using Factor = std::vector<std::pair<long, std::vector<const Expr*>>>;

/// Holds if no two iterations of the loops give the same sum of each variable times its factor.
using Guard = std::vector<std::pair<Factor, Header>>;

/// That a loop's iterations may run at once, provided that different arrays do not overlap and the guards hold.
struct Proof {
    std::vector<Guard> guards;
    std::vector<Reduction> reductions;  ///< Of its `simd` directive.
};

/// `statement` is a loop within the work, with or without a directive.
std::optional<Proof> prove_independent(const Work& work, const Stmt* statement, const ASTContext& context);

/// Whether the host can work it out before the work starts, and without a risk.
bool is_known_before(const Work& work, const Expr* expression, const ASTContext& context);

/// How many of the accesses in the loop's body go to neighbouring elements in neighbouring iterations.
int contiguous_accesses(const Work& work, const Header& loop, const ASTContext& context);

}  // namespace udop::translator
