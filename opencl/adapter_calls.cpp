// The functions of udop/opencl.h.
#include <cstdio>

#include "opencl/box_kernel.hpp"
#include "runtime/signal_keeper.hpp"

namespace udop::opencl {
namespace {

Queue& queue_of(const udop_call& call) { return *static_cast<Queue*>(call.stream); }
BoxKernel& kernel_of(const udop_call& call) { return *static_cast<BoxKernel*>(*call.state); }

/// Adapters are C, which no exception may cross.
int as_status(udop_call& call, const auto& work) try {
    work();
    return 0;
} catch (const std::exception& error) {
    std::snprintf(call.message, UDOP_MESSAGE_SIZE, "%s", error.what());
    return -1;
}

Box box_of(const udop_call& call, int rank) {
    Box box;
    for (int axis = 0; axis < rank; axis++) {
        box.begin.push_back(call.begin[axis]);
        box.end.push_back(call.end[axis]);
    }
    return box;
}

/// The layers along the first axis that one launch may take.
long thickest_part(const Box& box, const udop_opencl_program& program) {
    constexpr long most_slots = 1L << 24;
    if (box.rank() > 3) return 1;
    return program.has_global_slots != 0 ? std::max(most_slots / (box.volume() / box.extent(0)), 1L)
                                         : box.extent(0);
}

/// Axes before the last three count with the first of those.
Box range_over(const udop_array* port, int rank) {
    Point shape;
    for (int axis = 0; port != nullptr && axis < rank; axis++) {
        if (axis > 0 && axis + 3 <= rank)
            shape[0] *= port->extent[axis];
        else
            shape.push_back(port->extent[axis]);
    }
    return Box::of_shape(shape);
}

}  // namespace

extern "C" int udop_opencl_setup(udop_call* call, const udop_opencl_program* program) {
    const SignalKeeper keeper;  // A driver may start its compiler only now.
    return as_status(*call, [&] { *call->state = new BoxKernel(queue_of(*call), *program); });
}

extern "C" int udop_opencl_finish(udop_call* call) {
    delete &kernel_of(*call);
    return 0;
}

extern "C" int udop_opencl_fire(udop_call* call, int (*launch)(udop_call*)) {
    const udop_opencl_program& program = kernel_of(*call).description();
    if (program.split_rank == 0) return launch(call);
    const Box whole = box_of(*call, program.split_rank);
    Box part = whole;
    udop_call partial = *call;
    partial.begin = part.begin.begin();
    partial.end = part.end.begin();
    for (; part.begin[0] < whole.end[0]; part.begin[0] = part.end[0]) {
        part.end[0] = std::min(part.begin[0] + thickest_part(whole, program), whole.end[0]);
        if (const int status = launch(&partial); status != 0) return status;
    }
    return 0;
}

extern "C" int udop_opencl_launch(udop_call* call, const udop_opencl_argument* arguments, int count,
                                  const udop_array* range, int range_rank) {
    return as_status(*call, [&] {
        BoxKernel& kernel = kernel_of(*call);
        const int rank = kernel.description().split_rank;
        udop_call last_three = *call;
        last_three.begin += std::max(rank - 3, 0);
        last_three.end += std::max(rank - 3, 0);
        const Box box = rank > 0 ? box_of(last_three, std::min(rank, 3)) : range_over(range, range_rank);
        if (!box.empty()) kernel.launch(queue_of(*call), {arguments, static_cast<std::size_t>(count)}, box);
    });
}

}  // namespace udop::opencl
