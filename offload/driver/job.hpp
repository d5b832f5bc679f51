#pragma once

#include "offload/driver/tools.hpp"

namespace udop::cc {

/// One call of udop-cc.
struct Job {
    const CommandLine& line;
    const Tools& tools;
    Scratch& scratch;

    /// The host's compiler, with OpenMP and our header.
    [[nodiscard]] Words compiler() const {
        return {tools.host, "-fopenmp", "-D__UDOP_CC__", "-idirafter", tools.headers};
    }
};

}  // namespace udop::cc
