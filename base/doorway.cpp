#include "base/doorway.hpp"

#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

constexpr std::string_view digits = "0123456789abcdef";
constexpr std::size_t host_digits = 8;
// Strays that never speak must not use up our descriptors.
constexpr std::size_t most_strangers = 512;

std::string_view greeting_of(std::string_view secret) { return secret.substr(0, secret.size() / 2); }

/// Its time does not tell how much of a guess was right.
bool is_same_secret(std::string_view guess, std::string_view secret) {
    unsigned difference = 0;
    for (std::size_t index = 0; index < secret.size(); index++) difference |= guess[index] ^ secret[index];
    return difference == 0;
}

/// Reads no further than `size`, since the rest is for whoever gets the socket. Tells whether it is still open.
bool read_up_to(const Descriptor& socket, std::string& text, std::size_t size) {
    const std::size_t known = text.size();
    text.resize(size);
    const std::optional<std::size_t> count =
        receive_some(socket, std::as_writable_bytes(std::span(text)).subspan(known));
    text.resize(known + count.value_or(0));
    return count.has_value();
}

}  // namespace

std::string make_secret() {
    std::array<unsigned char, 32> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) throw Error("the system gives no random numbers");
    std::string secret;
    for (const unsigned char byte : bytes) secret += {digits[byte / 16], digits[byte % 16]};
    return secret;
}

Doorway::Doorway(const std::string& ip, std::string secret)
    : secret_(std::move(secret)), listener_(listen_at(ip)) {}

void Doorway::watch(std::vector<pollfd>& watched) const {
    watched.push_back({listener_.get(), POLLIN});
    for (const Stranger& stranger : strangers_) watched.push_back({stranger.socket.get(), POLLIN});
}

std::vector<Doorway::Guest> Doorway::admit() {
    const auto now = std::chrono::steady_clock::now();
    std::vector<Guest> guests;
    std::erase_if(strangers_,
                  [&](Stranger& stranger) { return !hear(stranger, guests) || now > stranger.deadline; });

    // A full porch takes one more for each call, which gives those in it time to answer.
    do {
        Descriptor socket = accept_from(listener_);
        if (!socket) break;
        try {
            send_some(socket, greeting_of(secret_));
            strangers_.push_back({std::move(socket), now + longest_silence});
        } catch (const Error&) {  // It has gone again.
        }
    } while (strangers_.size() < most_strangers);

    // A peer answers at once, so the one who has kept silent longest is the likeliest stray.
    constexpr std::chrono::seconds patience{2};
    while (strangers_.size() > most_strangers &&
           strangers_.front().deadline - longest_silence + patience < now)
        strangers_.pop_front();
    return guests;
}

bool Doorway::hear(Stranger& stranger, std::vector<Guest>& guests) const try {
    const std::size_t size = secret_.size() + host_digits;
    if (!read_up_to(stranger.socket, stranger.answer, size)) return false;
    if (stranger.answer.size() < size) return stranger.answer.find_first_not_of(digits) == std::string::npos;
    const std::optional<int> host = text::parse_number<int>(stranger.answer.substr(secret_.size()));
    if (is_same_secret(stranger.answer, secret_) && host)
        guests.push_back({*host, std::move(stranger.socket)});
    return false;
} catch (const Error&) {
    return false;
}

Knock::Knock(const SocketAddress& address, std::string secret, int host)
    : secret_(std::move(secret)), host_(host), socket_(begin_connecting(address)) {}

Knock::State Knock::advance() {
    const std::string_view expected = greeting_of(secret_);
    if (!read_up_to(socket_, greeting_, expected.size()) || !expected.starts_with(greeting_))
        return State::refused;
    if (greeting_.size() < expected.size()) return State::waiting;

    const std::string number = std::to_string(host_);
    const std::string answer = secret_ + std::string(host_digits - number.size(), '0') + number;
    // A new connection's buffer always has room for this.
    return send_some(socket_, answer) == answer.size() ? State::admitted : State::refused;
}

}  // namespace udop
