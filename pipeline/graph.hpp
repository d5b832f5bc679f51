#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/dataflow.hpp"
#include "opencl/program.hpp"
#include "udop/pipeline.hpp"

// A pipeline as its user described it.
namespace udop::pipeline {

using Bytes = std::vector<std::byte>;

struct InputStream {
    std::variant<int, Pipeline::Reader> source;
};

struct OutputStream {
    std::variant<int, Pipeline::Writer> sink;
    Pipeline::Tail tail = Pipeline::Tail::automatic;
};

struct Constant {
    Bytes bytes;
};

struct DeviceKernel {
    std::string function;
    Pipeline::Range range;
    std::vector<Pipeline::Parameter> parameters;
    int device = none;  ///< If it is placed.
    bool zeroes_outputs = false;
};

struct HostKernel {
    Pipeline::Function function;
};

struct Part {
    std::string name;
    std::variant<InputStream, OutputStream, Constant, DeviceKernel, HostKernel> role;

    /// Null if it has another role.
    template <class Role>
    [[nodiscard]] const Role* as() const {
        return std::get_if<Role>(&role);
    }
};

struct End {
    int part = none;
    std::string port;  ///< Empty where the order of the connections decides.
};

struct Edge {
    End from;
    End to;
    std::size_t bytes = 0;
    long delay = 0;
};

/// Each function throws Error, and then changes nothing.
struct Graph {
    /// Without a path, messages call it "program 1" and so on.
    void add_program(std::string text, std::string options, const std::filesystem::path& path);
    void add(Part part);
    void connect(std::string_view from, std::string_view to, std::size_t bytes, long delay);
    DeviceKernel& device_kernel(std::string_view name);

    std::vector<opencl::Source> programs;
    std::vector<Part> parts;
    std::vector<Edge> edges;

private:
    [[nodiscard]] int find(std::string_view name) const;
};

/// "kernel 'blur'", "input 'camera'".
std::string describe(const Part& part);

/// "; did you mean 'blur'?", or else the names that there are.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

}  // namespace udop::pipeline
