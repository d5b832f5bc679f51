#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/doorway.hpp"
#include "runtime/transport.hpp"

namespace udop {

/// Carries messages over sockets. A host connects to another when it first has something to send it, and each
/// connection is used one way. `doorway` is this host's, and `addresses` has every host's.
std::unique_ptr<Transport> make_tcp_transport(int host, Doorway doorway, std::vector<SocketAddress> addresses,
                                              std::string secret);

}  // namespace udop
