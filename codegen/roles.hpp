#pragma once

#include <string>
#include <vector>

#include "base/program.hpp"

namespace udop {

/// The hosts that run the same nodes, and so the same program.
struct Role {
    std::string name;
    std::vector<int> nodes;
    std::vector<int> hosts;
};

/// In the order of their first hosts.
std::vector<Role> roles_of(const Program& program);

/// Comment lines that list the role's hosts, its stages and their channels.
std::string describe(const Role& role, const Program& program);

}  // namespace udop
