#pragma once

#include <string>
#include <vector>

#include "base/host_protocol.hpp"

namespace udop::control {

/// "0:07", "1:02:03".
std::string clock_text(double seconds);

/// How far a run has come after so many seconds, from each host's last pulse. It follows the node or loop that
/// has longest to go: "jacobi: 42%, iteration 336, 0:09 elapsed, 0:12 left".
std::string progress_line(const std::vector<Pulse>& pulses, double seconds);

}  // namespace udop::control
