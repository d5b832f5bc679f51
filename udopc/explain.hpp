#pragma once

#include <string>
#include <vector>

#include "udopc/driver.hpp"

namespace udop {

struct ExplainOptions {
    std::vector<std::string> nodes;  ///< Of nodes or subgraphs. Empty for all.
    bool json = false;
};

/// `udopc explain`: plans as `compile` does with these options, and writes no folder.
int explain(CompileOptions compiling, const ExplainOptions& options);

}  // namespace udop
