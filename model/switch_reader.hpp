#pragma once

#include <functional>

#include "model/cluster.hpp"
#include "model/json_reader.hpp"

namespace udop {

/// Gives the bandwidth of a switch's `uplink`, if it has one.
using UplinkReader = std::function<std::optional<double>(const Json& entry)>;

/// Reads the list `network.switches` into the network of a cluster whose hosts have been read without an error.
void read_switches(const JsonReader& json, const Json& list, const UplinkReader& read_uplink,
                   Cluster& cluster);

}  // namespace udop
