#pragma once

#include "runtime/link_ends.hpp"

namespace udop {

/// Those of a link's ends that are on this host.
struct BeltEnds {
    std::unique_ptr<Exit> exit;
    std::unique_ptr<Entrance> entrance;
};

/// Joins two nodes that are called straight. An end on another host has no bell. Within a host they share one
/// belt. Otherwise each has its own, and batches go from the one to the other.
BeltEnds make_belt_ends(const Site& site, int link, bool labelled, Doorbell* producer, Doorbell* consumer);

}  // namespace udop
