#pragma once

#include <string>
#include <vector>

#include "base/program.hpp"

namespace udop {

/// Hosts that run one program, and the nodes whose kernels it holds.
struct HostRole {
    std::string name;
    std::vector<int> nodes;
    std::vector<int> hosts;
};

/// One for each set of nodes that some host runs, in the order of their first hosts. Where that would be more than
/// a handful, as in a deep pipeline, one for the hosts with GPU workers and one for the rest.
std::vector<HostRole> roles_of(const Program& program);

/// Comment lines that list the role's hosts, its stages and their channels.
std::string describe(const HostRole& role, const Program& program);

}  // namespace udop
