#pragma once

#include <vector>

#include "base/timings.hpp"
#include "runtime/task.hpp"

namespace udop {

/// One host's part of one lane of a gang, or all the straight runs of one core.
class Actor {
public:
    virtual ~Actor() = default;

    /// Works until its streams end.
    virtual Task<> run() = 0;
    /// One for each of its nodes.
    [[nodiscard]] virtual std::vector<StageTiming> timings() const = 0;
};

}  // namespace udop
