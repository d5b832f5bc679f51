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

/// A hybrid stage's code: each call goes to one kernel or the other, by whether its worker has a GPU.
inline KernelCode hybrid_of(const KernelCode& on_gpu, const KernelCode& on_cpu) {
    const auto either = [&](KernelCode::Function KernelCode::*member) -> KernelCode::Function {
        return [gpu = on_gpu.*member, cpu = on_cpu.*member](udop_call* call) {
            const KernelCode::Function& function = call->stream != nullptr ? gpu : cpu;
            return function ? function(call) : 0;
        };
    };
    return {either(&KernelCode::fire), either(&KernelCode::setup), either(&KernelCode::finish)};
}

}  // namespace udop
