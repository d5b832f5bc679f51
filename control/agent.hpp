#pragma once

#include "base/socket.hpp"

// The control program's part on each host. Each gives an exit status, and throws Error until it has a head.
namespace udop::control {

/// For an agent that the head has started itself, and given a socket.
int serve_beside_head(Descriptor socket);

/// For one that a launcher has started. One that is a copy removes its folder at the end.
int serve_from_afar(bool is_copy);

}  // namespace udop::control
