#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/demand.hpp"
#include "runtime/drain.hpp"
#include "runtime/executor.hpp"
#include "runtime/gauges.hpp"
#include "runtime/kernel_code.hpp"
#include "runtime/layout.hpp"
#include "runtime/memory.hpp"
#include "runtime/post.hpp"
#include "runtime/tap.hpp"
#include "runtime/tracer.hpp"

namespace udop {

/// What the gangs on one host share.
struct Site {
    int host;
    const Layout& layout;
    const DemandGraph& demand;
    const std::vector<KernelCode>& kernels;  ///< One for each node.
    Executor& executor;
    Post& post;
    std::map<MemoryId, Memory>& memories;
    Taps& taps;
    Gauges& gauges;
    const Drain& drain;
    Tracer* tracer;  ///< Null unless the run is traced.
    std::function<void(const std::string&)> warn;

    [[nodiscard]] const Program& program() const { return layout.program(); }
    [[nodiscard]] const Dataflow& flow() const { return layout.flow(); }
    [[nodiscard]] Memory& host_memory() const { return memories.at({}); }
};

}  // namespace udop
