#pragma once

#include <poll.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/socket.hpp"

// Connections that only the processes of one run can make. The listener greets a caller with the first half of
// the run's secret, so that no caller gives the rest to a stranger. The caller answers with all of it, and with
// its host's number. What follows is not encrypted.
namespace udop {

/// 64 hexadecimal digits from the system's random source.
std::string make_secret();

/// A listening socket that admits those who present the secret, and drops all others.
class Doorway {
public:
    struct Guest {
        int host = 0;
        Descriptor socket;
    };

    /// Throws Error.
    Doorway(const std::string& ip, std::string secret);

    [[nodiscard]] SocketAddress address() const { return local_address(listener_); }
    /// Adds what to poll for before calling `admit` again.
    void watch(std::vector<pollfd>& watched) const;
    /// Moves the greetings along, and gives the callers who have now proved themselves. It never waits.
    std::vector<Guest> admit();

private:
    struct Stranger {
        Descriptor socket;
        std::chrono::steady_clock::time_point deadline;
        std::string answer;
    };

    /// Tells whether the stranger may still turn out to be a guest.
    bool hear(Stranger& stranger, std::vector<Guest>& guests) const;

    std::string secret_;
    Descriptor listener_;
    std::deque<Stranger> strangers_;
};

/// The caller's side of a Doorway.
class Knock {
public:
    enum class State { waiting, admitted, refused };

    /// Throws Error if there is no route.
    Knock(const SocketAddress& address, std::string secret, int host);

    /// It never waits: poll `socket()` for input in between. Throws Error if the other end is unreachable.
    State advance();
    [[nodiscard]] const Descriptor& socket() const { return socket_; }
    Descriptor take_socket() { return std::move(socket_); }

private:
    std::string secret_;
    int host_;
    Descriptor socket_;
    std::string greeting_;
};

}  // namespace udop
