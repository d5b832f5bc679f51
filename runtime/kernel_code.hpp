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

}  // namespace udop
