#pragma once

#include <memory>

#include "runtime/actor.hpp"
#include "runtime/site.hpp"

namespace udop {

/// Whether the node is Deal, Merge, Window, Collect, Every or Take, or a pipeline's transfer between memories.
bool changes_rate(const Node& node);

/// The actor for such a node. It has one worker.
std::unique_ptr<Actor> make_rate_changer(const Site& site, int node);

}  // namespace udop
