#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/cluster.hpp"
#include "model/graph/port_form.hpp"

namespace udop {

struct PortSurvey {
    std::string name;
    PortForm declared;
    PortForm inferred;
    bool is_optional = false;  ///< Without an edge it is a parameter.
};

/// A node of a known UDOP, or a subgraph that could be read.
struct NodeSurvey {
    std::shared_ptr<const Component> component;
    std::shared_ptr<const GraphDocument> subgraph;
    std::vector<PortSurvey> inputs;
    std::vector<PortSurvey> outputs;
};

/// All that can be told of a graph that is still being drawn.
struct Survey {
    std::vector<Diagnostic> diagnostics;
    Library library;
    std::vector<Include> includes;
    std::map<std::string, NodeSurvey> nodes;  ///< By full name, as is the next.
    std::map<std::string, Value> values;      ///< "sweeps", "step.rate", "smooth.loop.count".
};

/// Runs the compiler's checks, also those against the cluster if there is one. It runs none of the user's code.
Survey survey_graph(const SourcePtr& file, const LoadOptions& options, const Cluster* cluster);

}  // namespace udop
