#pragma once

#include "offload/translator/work.hpp"

namespace udop::translator {

/// Throws Refusal if the work's own iterations plainly depend on each other. A few threads may get away with that.
void check_for_races(const Work& work, const ASTContext& context);

}  // namespace udop::translator
