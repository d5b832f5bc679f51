#pragma once

#include <vector>

#include "base/dataflow.hpp"

namespace udop {

/// The rules for a range of nodes look through all of a flow's links. So that asking them about each range of a large
/// graph stays quick, this shows them a flow that has only the links that matter. It refers to the whole flow.
class Excerpts {
public:
    explicit Excerpts(const Dataflow& whole) : whole_(whole) {}

    /// The flow without the links that touch none of the nodes [first_node, end_node). It lasts until the next call.
    const Dataflow& around(int first_node, int end_node);

private:
    void prepare();

    const Dataflow& whole_;
    Dataflow excerpt_;
    std::vector<std::vector<int>> links_at_;  ///< For each node. Empty before the first call.
};

}  // namespace udop
