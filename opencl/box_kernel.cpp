#include "opencl/box_kernel.hpp"

#include <algorithm>
#include <bit>

#include "opencl/devices.hpp"
#include "opencl/program.hpp"

namespace udop::opencl {
namespace {

constexpr std::size_t usual_group = 256;

/// Sets a kernel's arguments in order.
class Arguments {
public:
    explicit Arguments(cl_kernel kernel) : kernel_(kernel) {}

    void add_bytes(const void* data, std::size_t size) {
        check(clSetKernelArg(kernel_, next_++, size, data), "clSetKernelArg");
    }
    void add_local(std::size_t bytes) { add_bytes(nullptr, bytes); }
    void add(cl_long number) { add_bytes(&number, sizeof number); }
    void add(cl_mem buffer) { add_bytes(static_cast<const void*>(&buffer), sizeof(cl_mem)); }

    void add_port(const Queue& queue, const udop_opencl_argument& port) {
        // The origin may lie outside the buffer, but the first point that is there does not.
        const auto& array = *static_cast<const udop_array*>(port.data);
        long lead = 0;
        for (int axis = 0; axis < port.rank; axis++)
            lead += array.begin[axis] * array.stride[axis] * static_cast<long>(port.size);
        const Location first = queue.locate(static_cast<const std::byte*>(array.origin) + lead);
        add(first.buffer);
        add(static_cast<cl_long>(first.offset) - lead);
    }

private:
    cl_kernel kernel_;
    cl_uint next_ = 0;
};

std::size_t product_of(const Grid::Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

std::size_t largest_group_of(cl_kernel kernel, cl_device_id device) {
    return std::bit_floor(std::min(
        usual_group, ask<std::size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE)));
}

Source source_of(const udop_opencl_program& description, cl_device_id device) {
    Source source{.options = description.options};
    for (const char* const* line = description.lines; *line != nullptr; line++) source.text += *line;
    if ((ask<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) &
         CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0 &&
        source.options.find("-math") == std::string::npos)
        source.options += " -cl-fp32-correctly-rounded-divide-sqrt";
    // PoCL 5 aborts if two devices run one program at once, with and without an offset.
    const std::vector<DeviceInfo> devices = list_devices();
    source.options += " -DUDOP_DEVICE=" +
                      std::to_string(std::ranges::find(devices, device, &DeviceInfo::id) - devices.begin());
    return source;
}

}  // namespace

BoxKernel::BoxKernel(Queue& queue, const udop_opencl_program& description)
    : description_(description),
      program_(build_cached(queue.context(), queue.device(), source_of(description, queue.device()),
                            binary_cache_folder())),
      main_(make_kernel(program_.get(), "udop_main")),
      required_group_(ask<Grid::Sizes>(clGetKernelWorkGroupInfo,
                                       make_kernel(program_.get(), description.kernel).get(), queue.device(),
                                       CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
      largest_group_(largest_group_of(main_.get(), queue.device())) {}

// PoCL compiles a kernel again for each shape of group, so there are only a few.
Grid BoxKernel::grid_for(const Box& box) const {
    constexpr std::size_t longest_row = 64, short_row = 8;
    Grid grid{.rank = 3, .local = Grid::Sizes{1, 1, 1}};
    for (int axis = 0; axis < box.rank(); axis++) {
        grid.offset[box.rank() - 1 - axis] = box.begin[axis];
        grid.global[box.rank() - 1 - axis] = box.extent(axis);
    }
    Grid::Sizes& local = *grid.local;
    if (required_group_[0] > 0) {
        local = required_group_;
    } else if (box.rank() > 0) {
        local[0] = std::min(largest_group_, box.rank() == 1               ? usual_group
                                            : grid.global[0] <= short_row ? short_row
                                                                          : longest_row);
        if (box.rank() > 1) local[1] = largest_group_ / local[0];
        for (std::size_t axis = 0; description_.uses_work_groups != 0 && axis < local.size(); axis++)
            while (grid.global[axis] % local[axis] != 0) local[axis]--;
    }
    for (std::size_t axis = 0; axis < local.size(); axis++)
        grid.global[axis] += (local[axis] - grid.global[axis] % local[axis]) % local[axis];
    return grid;
}

void BoxKernel::launch(Queue& queue, std::span<const udop_opencl_argument> arguments, const Box& box) {
    constexpr std::size_t most_lists = 1024;
    if (lists_.size() > most_lists) lists_.clear();
    const Grid grid = grid_for(box);
    const std::size_t items = product_of(grid.global), group = product_of(*grid.local);

    Arguments main(main_.get());
    std::vector<const udop_opencl_argument*> sums;
    for (const udop_opencl_argument& argument : arguments) {
        if (argument.kind == UDOP_OPENCL_VALUE) {
            main.add_bytes(argument.data, argument.size);
        } else if (argument.kind == UDOP_OPENCL_LIST) {
            main.add(buffer_with(queue.context(), {static_cast<const char*>(argument.data), argument.size}));
        } else if (argument.kind == UDOP_OPENCL_ARRAY) {
            main.add_port(queue, argument);
        } else {
            Sum& slots = sum(sums.size());
            sums.push_back(&argument);
            main.add_local(group * argument.size);
            main.add(slots.of_groups.of_size(queue.context(), items / group * argument.size));
            if (argument.kind == UDOP_OPENCL_GLOBAL_SUM)
                main.add(slots.of_items.of_size(queue.context(), items * argument.size));
        }
    }
    // A kernel that fixes its groups gets whole ones, and keeps to its box by itself.
    for (int id = 0; id < 3; id++)
        main.add(required_group_[0] > 0 || id >= box.rank() ? CL_LONG_MAX : box.end[box.rank() - 1 - id]);
    queue.run(main_.get(), grid);

    for (std::size_t index = 0; index < sums.size(); index++) {
        Sum& slots = sum(index);
        const std::size_t folders = largest_group_of(slots.fold.get(), queue.device());
        Arguments fold(slots.fold.get());
        fold.add_local(folders * sums[index]->size);
        fold.add(slots.of_groups.of_size(queue.context(), 0));
        fold.add(static_cast<cl_long>(items / group));
        fold.add_port(queue, *sums[index]);
        queue.run(slots.fold.get(), {.global = {folders, 1, 1}, .local = Grid::Sizes{folders, 1, 1}});
    }
}

cl_mem BoxKernel::buffer_with(cl_context context, std::string_view bytes) {
    if (const auto known = lists_.find(bytes); known != lists_.end()) return known->second.get();
    std::string contents(bytes);
    contents.resize(std::max(contents.size(), sizeof(cl_long)));  // A buffer cannot be empty.
    return lists_.emplace(bytes, make_buffer(context, contents.size(), contents.data())).first->second.get();
}

BoxKernel::Sum& BoxKernel::sum(std::size_t index) {
    if (index == sums_.size())
        sums_.push_back({make_kernel(program_.get(), "udop_fold" + std::to_string(index))});
    return sums_[index];
}

cl_mem BoxKernel::Scratch::of_size(cl_context context, std::size_t bytes) {
    if (bytes > bytes_) {
        buffer_ = make_buffer(context, bytes);
        bytes_ = bytes;
    }
    return buffer_.get();
}

}  // namespace udop::opencl
