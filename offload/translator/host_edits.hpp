#pragma once

#include "offload/translator/work_writer.hpp"

namespace udop::translator {

/// A work that has a launcher.
struct Offloaded {
    const FunctionDecl* function;
    std::string symbol;
    std::vector<Handover> handovers;
    const Expr* condition;
};

using OffloadedWorks = std::map<const Stmt*, Offloaded>;  ///< By directive.

/// The source with a call of its launcher before each work. So that arrays can stay on the device, each function that leads to
/// a work also says, before each other statement, which memory that will touch.
std::string edit_host_code(const OffloadedWorks& works, const std::vector<const FunctionDecl*>& functions,
                           const ASTContext& context);

}  // namespace udop::translator
