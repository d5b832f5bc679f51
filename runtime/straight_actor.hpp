#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/actor.hpp"
#include "runtime/host_main.hpp"
#include "runtime/wiring.hpp"

namespace udop {

/// The straight runs of all hosts. They leave out the nodes that are traced or probed, or sit out a trial.
std::vector<StraightRun> runs_called_straight(const Site& site);

/// The actor for all the straight runs of one core. It fires whichever is ready, so none ever waits for another
/// but through a link. Its timings are in the order of the runs' nodes.
std::unique_ptr<Actor> make_straight_actor(const Site& site, Wiring& wiring,
                                           const std::vector<StraightRun>& runs,
                                           std::span<const LinkedRun> linked);

}  // namespace udop
