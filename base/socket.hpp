#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

// TCP over IPv4 and IPv6. No call waits, and failures throw Error.
namespace udop {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

struct SocketAddress {
    std::string ip;  ///< Numeric.
    int port = 0;

    /// Reads what `text` gives: "10.0.0.1:4242".
    static SocketAddress parse(std::string_view text);
    [[nodiscard]] std::string text() const { return ip + ":" + std::to_string(port); }
};

struct Interface {
    std::string name;
    std::string ip;
    bool is_loopback = false;
};

/// An entry for each address of this machine that is up, IPv4 first. Link-local addresses are left out.
std::vector<Interface> network_interfaces();

/// How long a connection's other end may fail to answer before the connection counts as broken.
inline constexpr std::chrono::seconds longest_silence{30};
/// The same for a run's hosts, in seconds: UDOP_SILENCE_SECONDS, if that is set. Throws Error.
double silence_limit();

/// Listens on a port that the system chooses.
Descriptor listen_at(const std::string& ip);
/// An empty descriptor if nobody is waiting.
Descriptor accept_from(const Descriptor& listener);
/// If it fails later, the first transfer says so.
Descriptor begin_connecting(const SocketAddress& address);
SocketAddress local_address(const Descriptor& socket);

/// Each gives the number of bytes moved, which may be 0, or nothing if the other end has closed or refused
/// the connection. They throw if it is unreachable or silent.
std::optional<std::size_t> send_some(const Descriptor& socket,
                                     std::span<const std::span<const std::byte>> parts);
std::optional<std::size_t> send_some(const Descriptor& socket, std::string_view bytes);
std::optional<std::size_t> receive_some(const Descriptor& socket, std::span<std::byte> room);

/// Lets this process open as many files as the system allows: it may have a socket for each host.
void raise_descriptor_limit();

}  // namespace udop
