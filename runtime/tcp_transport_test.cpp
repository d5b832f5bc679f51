#include "runtime/tcp_transport.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstring>

namespace udop {
namespace {

class Tcp : public testing::Test {
protected:
    Tcp() {
        std::vector<Doorway> doorways;
        for (int host = 0; host < 3; host++)
            addresses.push_back(doorways.emplace_back("127.0.0.1", secret).address());
        for (Doorway& doorway : doorways)
            hosts.push_back(
                make_tcp_transport(static_cast<int>(hosts.size()), std::move(doorway), addresses, secret));
    }

    void send(int from, int to, std::size_t bytes, char fill) {
        Message message{memory.acquire(bytes), bytes};
        std::memset(message.buffer->data(), fill, bytes);
        hosts[from]->send(to, std::move(message));
    }

    /// The next message for host 0. The others must get none.
    std::string receive() {
        while (true) {
            for (std::size_t host = 1; host < hosts.size(); host++)
                EXPECT_FALSE(hosts[host]->receive(memory));
            if (const std::optional<Message> message = hosts[0]->receive(memory))
                return {reinterpret_cast<const char*>(message->buffer->data()), message->bytes};
        }
    }

    Memory memory;
    std::string secret = make_secret();
    std::vector<SocketAddress> addresses;
    std::vector<std::unique_ptr<Transport>> hosts;
};

TEST_F(Tcp, MessagesOfAnySizeArriveWholeAndInOrder) {
    std::vector<std::size_t> sizes(100, 64);
    sizes.insert(sizes.end(), {16384, 128, 20 << 20, 64, 16320, 1 << 20});
    for (std::size_t index = 0; index < sizes.size(); index++)
        send(1, 0, sizes[index], static_cast<char>(index));
    for (std::size_t index = 0; index < sizes.size(); index++)
        ASSERT_TRUE(receive() == std::string(sizes[index], static_cast<char>(index))) << index;
    EXPECT_FALSE(hosts[0]->busy() || hosts[1]->busy());
}

TEST_F(Tcp, StraysAreDroppedAndHarmNothing) {
    const Descriptor silent = begin_connecting(addresses[0]);
    begin_connecting(addresses[0]);  // This one hangs up at once.
    const Descriptor babbler = begin_connecting(addresses[0]);
    while (send_some(babbler, "GET / HTTP/1.0\r\n\r\n") == 0U) hosts[0]->receive(memory);
    // Anyone may learn the first half of the secret.
    Knock guesser(addresses[0], secret.substr(0, 32) + std::string(32, '0'), 1);
    while (guesser.advance() == Knock::State::waiting) hosts[0]->receive(memory);
    std::array<std::byte, 64> room{};
    for (const Descriptor* stray : {&babbler, &guesser.socket()})
        while (receive_some(*stray, room)) EXPECT_FALSE(hosts[0]->receive(memory));

    send(1, 0, 64, 'a');
    EXPECT_EQ(receive(), std::string(64, 'a'));
}

TEST_F(Tcp, ACallerKeepsItsSecretFromAnotherRun) {
    Knock knock(addresses[0], make_secret(), 1);
    Knock::State state = Knock::State::waiting;
    for (; state == Knock::State::waiting; state = knock.advance()) hosts[0]->receive(memory);
    EXPECT_EQ(state, Knock::State::refused);
}

TEST_F(Tcp, ClosingDoesNotWaitForAHostThatHasGone) {
    hosts.pop_back();
    send(0, 2, 1 << 20, 'a');
    hosts[0]->close(memory);
    EXPECT_FALSE(hosts[0]->busy());
}

}  // namespace
}  // namespace udop
