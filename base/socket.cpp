#include "base/socket.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

[[noreturn]] void fail(const std::string& what) {
    throw Error(what + ": " + std::generic_category().message(errno));
}

std::unique_ptr<addrinfo, void (*)(addrinfo*)> resolve(const SocketAddress& address) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(address.ip.c_str(), std::to_string(address.port).c_str(), &hints, &found) != 0)
        throw Error("'" + address.ip + "' is no IP address");
    return {found, freeaddrinfo};
}

SocketAddress describe(const sockaddr* address) {
    std::array<char, NI_MAXHOST> ip{};
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(address, address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6),
                ip.data(), ip.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
    return {ip.data(), text::parse_number<int>(port.data()).value_or(0)};
}

Descriptor open_socket(int family) {
    Descriptor opened(socket(family, SOCK_STREAM | socket_flags, 0));
    if (!opened) fail("cannot open a socket");
    return opened;
}

// A peer that a debugger has stopped is silent too, once its buffers are full.
int silence_milliseconds() {
    constexpr double most_seconds = 1e6;
    return static_cast<int>(1000 *
                            std::clamp<double>(silence_limit(), longest_silence.count(), most_seconds));
}

// By default a small message waits for company, and a cut link goes unnoticed for hours.
Descriptor tuned(Descriptor socket) {
    constexpr int probe_seconds = 5;
    const auto set = [&](int level, int option, int value) {
        setsockopt(socket.get(), level, option, &value, sizeof value);
    };
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, probe_seconds);
    set(IPPROTO_TCP, TCP_KEEPINTVL, probe_seconds);
    set(IPPROTO_TCP, TCP_USER_TIMEOUT, silence_milliseconds());
    return socket;
}

std::optional<std::size_t> bytes_moved(ssize_t result) {
    if (result >= 0) return result;
    if (errno == EAGAIN || errno == EINTR) return 0;
    if (errno == EPIPE || errno == ECONNRESET || errno == ECONNREFUSED) return std::nullopt;
    throw Error(std::generic_category().message(errno));
}

bool is_usable(const ifaddrs& entry, int family) {
    if (entry.ifa_addr == nullptr || entry.ifa_addr->sa_family != family || (entry.ifa_flags & IFF_UP) == 0)
        return false;
    return family == AF_INET ||
           !IN6_IS_ADDR_LINKLOCAL(&reinterpret_cast<const sockaddr_in6*>(entry.ifa_addr)->sin6_addr);
}

}  // namespace

double silence_limit() {
    const char* chosen = std::getenv("UDOP_SILENCE_SECONDS");
    if (chosen == nullptr || *chosen == '\0') return longest_silence.count();
    const double seconds = text::parse_number<double>(chosen).value_or(0);
    if (seconds >= 1) return seconds;
    throw Error("UDOP_SILENCE_SECONDS must be a number of at least 1, not " + text::in_quotes(chosen));
}

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

SocketAddress SocketAddress::parse(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const std::optional<int> port = text::parse_number<int>(text.substr(colon + 1));
    if (colon == std::string_view::npos || !port) throw Error(text::in_quotes(text) + " is no address");
    return {std::string(text.substr(0, colon)), *port};
}

std::vector<Interface> network_interfaces() {
    ifaddrs* first = nullptr;
    if (getifaddrs(&first) != 0) fail("cannot list the network interfaces");
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, freeifaddrs);
    std::vector<Interface> interfaces;
    for (const int family : {AF_INET, AF_INET6}) {
        for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
            if (!is_usable(*entry, family)) continue;
            interfaces.push_back(
                {entry->ifa_name, describe(entry->ifa_addr).ip, (entry->ifa_flags & IFF_LOOPBACK) != 0});
        }
    }
    return interfaces;
}

Descriptor listen_at(const std::string& ip) {
    const auto address = resolve({ip});
    Descriptor listener = open_socket(address->ai_family);
    if (bind(listener.get(), address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0)
        fail("cannot listen at " + ip);
    return listener;
}

Descriptor accept_from(const Descriptor& listener) {
    // Whatever goes wrong concerns one caller, who may be a stray.
    Descriptor accepted(accept4(listener.get(), nullptr, nullptr, socket_flags));
    return accepted ? tuned(std::move(accepted)) : Descriptor();
}

Descriptor begin_connecting(const SocketAddress& address) {
    const auto target = resolve(address);
    Descriptor socket = tuned(open_socket(target->ai_family));
    if (connect(socket.get(), target->ai_addr, target->ai_addrlen) != 0 && errno != EINPROGRESS &&
        errno != ECONNREFUSED)
        fail("cannot connect to " + address.text());
    return socket;
}

SocketAddress local_address(const Descriptor& socket) {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    if (getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
        fail("cannot tell a socket's address");
    return describe(reinterpret_cast<const sockaddr*>(&address));
}

std::optional<std::size_t> send_some(const Descriptor& socket,
                                     std::span<const std::span<const std::byte>> parts) {
    std::array<iovec, 64> vectors;
    const std::size_t count = std::min(parts.size(), vectors.size());
    for (std::size_t index = 0; index < count; index++)
        vectors[index] = {const_cast<std::byte*>(parts[index].data()), parts[index].size()};
    const msghdr message{.msg_iov = vectors.data(), .msg_iovlen = count};
    return bytes_moved(sendmsg(socket.get(), &message, MSG_NOSIGNAL | MSG_DONTWAIT));
}

std::optional<std::size_t> send_some(const Descriptor& socket, std::string_view bytes) {
    return send_some(socket, std::array{std::as_bytes(std::span(bytes))});
}

std::optional<std::size_t> receive_some(const Descriptor& socket, std::span<std::byte> room) {
    const ssize_t count = recv(socket.get(), room.data(), room.size(), MSG_DONTWAIT);
    return count == 0 && !room.empty() ? std::nullopt : bytes_moved(count);
}

void raise_descriptor_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace udop
