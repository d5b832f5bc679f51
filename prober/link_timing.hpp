#pragma once

#include "prober/errands.hpp"
#include "toolchain/toolchain.hpp"

namespace udop {

/// Sets the network's latency and bandwidth, by building the application in share/udop/link/ and running it on
/// two of the cluster's hosts. It must have two. Throws Error.
void measure_link(Cluster& cluster, const Toolchain& toolchain, const ProbeSetting& setting);

}  // namespace udop
