#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "runtime/hosts_testing.hpp"

namespace udop {

using Numbers = std::vector<long>;

/// A port of int64. An axis named in `split` is cut along that dimension.
Port port_of(const std::string& name, const std::vector<std::string>& axes = {},
             const std::vector<std::string>& split = {});

/// An element of an int64 array, by its global coordinates.
long& element(const udop_array& array, const Point& at = {});

/// A program under construction, with lambdas for kernels. Every port holds int64.
class Rig {
public:
    using Fire = KernelCode::Function;

    Program program;
    std::vector<KernelCode> kernels;

    /// Adds a node with one worker, on the first core. Its dimensions are those that its ports name.
    int add(Node node, Fire fire = {});
    /// Emits 0, 1, … up to `limit`.
    int counter(long limit);
    int map(const std::string& name, const std::function<long(long)>& function);
    int plus(const std::string& name);
    int builtin(Builtin kind, const std::vector<std::pair<std::string, Value>>& parameters, int inputs = 1,
                int outputs = 1);
    /// Adds a sink for the output, and returns where the elements of each token will be.
    const std::vector<Numbers>& record(PortRef output);

    int setting(const Value& value);
    Link& connect(PortRef from, PortRef to, int loop = none);
    /// Wraps the nodes in a loop. Inner loops must be made after outer ones.
    int loop(int first_node, int end_node, long count);
    void carry(int loop, PortRef from, PortRef to) { connect(from, to, loop).carry = true; }

    Node& node(int index) { return program.flow.nodes[index]; }
    /// Puts the workers of every node at random on the hosts, with up to three cores each, some with GPUs.
    void scatter(unsigned seed, int hosts);
    Outcome run(const Oversight& oversight = {});

private:
    std::deque<std::vector<Numbers>> records_;
};

/// Runs the rig under a range of random plans, and expects the same tokens from each.
void expect_under_any_plan(Rig& rig, const std::vector<Numbers>& recorded,
                           const std::vector<Numbers>& expected);

/// A token for each number.
std::vector<Numbers> scalars(const Numbers& numbers);

}  // namespace udop
