#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/graph/setting_table.hpp"
#include "model/library/library.hpp"

namespace udop {

/// One use of a graph file, with its parameters evaluated.
struct Instance {
    std::shared_ptr<const GraphDocument> document;
    std::string prefix;  ///< "step." for the subgraph `step`.
    ScopeId scope = 0;
    /// One for each node. Only those of subgraphs that could be read have a document.
    std::vector<Instance> subgraphs;
};

struct InstanceTree {
    Instance top;
    std::vector<Include> includes;  ///< Those of all its files.
    bool is_too_large = false;      ///< It passed a limit, which was reported, and the rest was left unread.
};

/// What the passes that read values from the files share.
struct Evaluator {
    SettingTable& table;
    Overrides& overrides;
    Diagnostics& diagnostics;
};

/// Reads the subgraphs of a graph, and theirs, and gives each use its parameters.
InstanceTree instantiate(const GraphDocument& top, const Evaluator& evaluator,
                         const UnsavedFiles& unsaved = {});

}  // namespace udop
