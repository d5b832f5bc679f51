#pragma once

#include <vector>

#include "base/timings.hpp"
#include "runtime/task.hpp"

namespace udop {

/// One host's part of one lane of a gang.
class Actor {
public:
    virtual ~Actor() = default;

    /// Works until its streams end.
    virtual Task<> run() = 0;
    /// One for each node of the gang.
    [[nodiscard]] virtual std::vector<StageTiming> timings() const = 0;
};

}  // namespace udop
