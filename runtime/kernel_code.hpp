#pragma once

#include <functional>

#include "udop/call.h"

namespace udop {

/// The functions of one node's kernel; see `udop_kernel`. They may also fail by throwing.
struct KernelCode {
    using Function = std::function<int(udop_call*)>;

    Function fire;
    Function setup;
    Function finish;
    Function shape;
};

inline KernelCode code_of(const udop_kernel& entry) {
    return {entry.fire, entry.setup, entry.finish, entry.shape};
}

}  // namespace udop
