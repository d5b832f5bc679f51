#include "base/notes.hpp"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>

#include "base/error_testing.hpp"
#include "base/host_protocol.hpp"

namespace udop {
namespace {

TEST(Notes, AnyBytesArriveInOrderEvenAfterTheSenderHasGone) {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    NoteChannel receiver{Descriptor(ends[0])};
    const std::vector<std::string> bodies = {"", std::string("a\n\0 b", 5), std::string(3 << 20, 'x'),
                                             "last"};
    {
        NoteChannel sender{Descriptor(ends[1])};
        for (const std::string& body : bodies) sender.post({"subject", body});
        for (; sender.unsent_bytes() > 0; sender.exchange()) receiver.exchange();
    }
    std::vector<std::string> received;
    while (const std::optional<Note> note = receiver.await()) received.push_back(note->body);
    EXPECT_TRUE(received == bodies);
    EXPECT_FALSE(receiver.is_open());
}

TEST(Notes, ATraceSurvivesPacking) {
    const std::string bytes = pack({5, {{"core 0", {{.node = 3, .seconds = 0.5}}}, {"network"}}, 2});
    const HostTrace trace = unpack_trace(bytes);
    EXPECT_EQ(trace.dropped_spans, 2);
    EXPECT_EQ(trace.tracks.at(0).spans.at(0).seconds, 0.5);
    EXPECT_EQ(trace.tracks.at(1).name, "network");
    EXPECT_EQ(fault_of([&] { return unpack_trace(bytes.substr(0, 50)); }), "a host's trace is cut short");
}

}  // namespace
}  // namespace udop
