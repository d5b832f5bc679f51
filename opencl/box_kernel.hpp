#pragma once

#include <map>
#include <span>

#include "base/box.hpp"
#include "opencl/queue.hpp"
#include "udop/opencl.h"

namespace udop::opencl {

/// One worker's copy of an @opencl kernel, which runs a work-item for each point of a box.
class BoxKernel {
public:
    BoxKernel(Queue& queue, const udop_opencl_program& description);

    [[nodiscard]] const udop_opencl_program& description() const { return description_; }

    /// The box has at most three axes, of which the last is OpenCL's first.
    void launch(Queue& queue, std::span<const udop_opencl_argument> arguments, const Box& box);

private:
    class Scratch {
    public:
        cl_mem of_size(cl_context context, std::size_t bytes);

    private:
        OwnedBuffer buffer_;
        std::size_t bytes_ = 0;
    };

    struct Sum {
        OwnedKernel fold;
        Scratch of_groups;
        Scratch of_items;
    };

    [[nodiscard]] Grid grid_for(const Box& box) const;
    cl_mem buffer_with(cl_context context, std::string_view bytes);
    Sum& sum(std::size_t index);

    const udop_opencl_program& description_;
    OwnedProgram program_;
    OwnedKernel main_;
    Grid::Sizes required_group_{};  ///< Zeros unless the kernel has `reqd_work_group_size`.
    std::size_t largest_group_ = 0;
    std::map<std::string, OwnedBuffer, std::less<>> lists_;
    std::deque<Sum> sums_;
};

}  // namespace udop::opencl
