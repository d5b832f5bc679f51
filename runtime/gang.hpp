#pragma once

#include <memory>

#include "runtime/actor.hpp"
#include "runtime/site.hpp"

namespace udop {

/// The actor for a node with a kernel, a fusion or an outermost loop: it takes a token from each input, fires, and
/// sends its outputs on.
std::unique_ptr<Actor> make_gang(const Site& site, int gang, int lane);

}  // namespace udop
