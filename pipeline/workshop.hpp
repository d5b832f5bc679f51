#pragma once

#include <map>

#include "opencl/device.hpp"
#include "pipeline/graph.hpp"

namespace udop::pipeline {

/// One argument of a `__kernel` function.
struct Formal {
    enum class Kind { buffer, local_memory, value };

    std::string name;
    std::string type;  ///< Without qualifiers and stars: "float4".
    Kind kind = Kind::value;
    bool is_const = false;
};

/// The OpenCL devices, with a graph's programs built on each.
class Workshop {
public:
    /// Touches no driver unless the graph has OpenCL kernels. Throws Error if one of them can run nowhere.
    explicit Workshop(const Graph& graph);

    [[nodiscard]] const std::vector<opencl::DeviceInfo>& devices() const { return devices_; }
    [[nodiscard]] std::unique_ptr<Device> open(int device) const;

    /// Those that the kernel is built for, and may be placed on.
    [[nodiscard]] std::vector<int> devices_for(const DeviceKernel& kernel) const;
    [[nodiscard]] opencl::OwnedKernel make_kernel(const DeviceKernel& kernel, int device) const;
    [[nodiscard]] std::vector<Formal> formals_of(const DeviceKernel& kernel) const;

    /// Why some programs run on only some devices.
    [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }

private:
    void build(const opencl::Source& source);
    void check(const Part& part, const DeviceKernel& kernel) const;
    [[nodiscard]] std::string number_type_behind(const std::string& alias, const DeviceKernel& kernel) const;

    std::vector<opencl::DeviceInfo> devices_;
    std::vector<opencl::OwnedContext> contexts_;
    std::vector<opencl::OwnedProgram> programs_;
    std::map<std::string, std::multimap<int, cl_program>> homes_;  ///< By function and device.
    std::map<std::string, opencl::Source> sources_;                ///< By function.
    std::vector<std::string> failures_;
};

}  // namespace udop::pipeline
