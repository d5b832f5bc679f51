#pragma once

#include <vector>

#include "model/planning/fusable.hpp"

namespace udop {

/// The application with each of these ranges as one node, which has the ports that show from outside. A plan for it
/// gives those nodes the same workers, and no memory to what passes between them. It is for planning only.
Application contracted(const Application& app, const std::vector<Fusable>& ranges);

}  // namespace udop
