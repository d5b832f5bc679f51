#include "runtime/npy_runs.hpp"

#include "runtime/block.hpp"
#include "runtime/footprint.hpp"

namespace udop {

Box box_of_call(const udop_call& call, const Node& node, const Port& port, const Point& shape) {
    const std::size_t rank = node.split.size();
    return project({Point(std::span(call.begin, rank)), Point(std::span(call.end, rank))}, port, shape);
}

void for_each_run(const udop_array& array, ElementType type, const Point& shape, const Box& box,
                  const std::function<void(long offset, std::span<std::byte> bytes)>& visit) {
    if (box.empty()) return;
    const Point file_strides = dense_strides(shape);
    const auto size = static_cast<long>(size_of(type));
    Box starts = box;
    long length = 1;
    for (int axis = box.rank() - 1; axis >= 0; axis--) {
        if (file_strides[axis] != length || array.stride[axis] != length) break;
        length *= box.extent(axis);
        starts.end[axis] = starts.begin[axis] + 1;
    }
    for_each_point(starts, [&](const Point& at) {
        long in_file = 0;
        long in_array = 0;
        for (int axis = 0; axis < at.rank(); axis++) {
            in_file += at[axis] * file_strides[axis];
            in_array += at[axis] * array.stride[axis];
        }
        visit(in_file * size, {static_cast<std::byte*>(array.origin) + in_array * size,
                               static_cast<std::size_t>(length * size)});
    });
}

}  // namespace udop
