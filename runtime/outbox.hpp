#pragma once

#include <map>
#include <utility>

#include "runtime/stopwatch.hpp"
#include "runtime/transport.hpp"

namespace udop {

/// Joins the small messages of fast streams into one for each host, and keeps all in order. One thread at a time
/// may use it.
class Outbox {
public:
    Outbox(Transport* transport, Memory& host_memory) : transport_(transport), memory_(host_memory) {}

    void send(int host, Message message);
    /// Keeps a small message until `flush` at the latest, but only one that is hard on the heels of the link's last.
    void send_soon(int host, int link, Message message);
    void flush();

private:
    struct Bundle {
        Message message;
        Stopwatch age;
    };

    void add_to_bundle(int host, const Message& message);
    void send_bundle(int host);

    Transport* transport_;
    Memory& memory_;
    std::map<int, Bundle> bundles_;
    std::map<std::pair<int, int>, Stopwatch> since_last_;  // By host and link.
};

}  // namespace udop
