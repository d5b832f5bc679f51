#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "runtime/backends/cuda_calls.hpp"

namespace udop::cuda {

/// False also if the graph cannot be read. The test gets a node and its type.
template <class Test>
bool all_nodes(cudaGraph_t graph, Test test) {
    std::size_t count = 0;
    if (!succeeds(cudaGraphGetNodes(graph, nullptr, &count))) return false;
    std::vector<cudaGraphNode_t> nodes(count);
    if (count > 0 && !succeeds(cudaGraphGetNodes(graph, nodes.data(), &count))) return false;
    return std::ranges::all_of(nodes, [&](cudaGraphNode_t node) {
        cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
        return succeeds(cudaGraphNodeGetType(node, &type)) && test(node, type);
    });
}

/// All that a graph's nodes do, as bytes to compare: which kernels, on what grids, with what arguments.
class Fingerprint {
public:
    /// False unless the graph holds only kernels, fills and copies within the GPU, and all can be read.
    bool add_graph(cudaGraph_t graph) {
        return all_nodes(
            graph, [this](cudaGraphNode_t node, cudaGraphNodeType type) { return add_node(node, type); });
    }

    bool operator==(const Fingerprint&) const = default;

private:
    template <class... Values>
    void add(const Values&... values) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer stands for itself here.
        (bytes_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }

    bool add_node(cudaGraphNode_t node, cudaGraphNodeType type) {
        add(type);
        if (type == cudaGraphNodeTypeKernel) return add_kernel(node);
        if (type == cudaGraphNodeTypeMemcpy) return add_copy(node);
        if (type == cudaGraphNodeTypeMemset) return add_fill(node);
        return type == cudaGraphNodeTypeEmpty;
    }

    bool add_kernel(cudaGraphNode_t node) {
        cudaKernelNodeParams kernel{};
        if (!succeeds(cudaGraphKernelNodeGetParams(node, &kernel)) || kernel.kernelParams == nullptr)
            return false;
        add(kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes);
        std::size_t index = 0;
        for (; const std::optional<std::size_t> size = size_of_argument(kernel.func, index); index++)
            bytes_.append(static_cast<const char*>(kernel.kernelParams[index]), *size);
        // A kernel that seems to have none may be one that this runtime cannot look into.
        return index > 0;
    }

    static std::optional<std::size_t> size_of_argument([[maybe_unused]] const void* kernel,
                                                       [[maybe_unused]] std::size_t index) {
#if CUDART_VERSION >= 12040
        std::size_t offset = 0, size = 0;
        if (succeeds(cudaFuncGetParamInfo(kernel, index, &offset, &size))) return size;
#endif
        return std::nullopt;
    }

    bool add_copy(cudaGraphNode_t node) {
        cudaMemcpy3DParms copy{};
        if (!succeeds(cudaGraphMemcpyNodeGetParams(node, &copy))) return false;
        add(copy.srcPtr, copy.srcPos, copy.dstPtr, copy.dstPos, copy.extent);
        return is_on_a_gpu(copy.srcPtr.ptr) && is_on_a_gpu(copy.dstPtr.ptr);
    }

    bool add_fill(cudaGraphNode_t node) {
        cudaMemsetParams fill{};
        if (!succeeds(cudaGraphMemsetNodeGetParams(node, &fill))) return false;
        add(fill.dst, fill.pitch, fill.value, fill.elementSize, fill.width, fill.height);
        return true;
    }

    std::string bytes_;
};

}  // namespace udop::cuda
