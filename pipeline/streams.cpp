#include "pipeline/streams.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <system_error>

#include "base/error.hpp"

namespace udop::pipeline {
namespace {

std::string system_reason() { return std::generic_category().message(errno); }

bool may_try_again() { return errno == EINTR || errno == EAGAIN; }

std::size_t read_some(const Part& input, std::span<std::byte> room, const Alarm& alarm) {
    const auto& source = input.as<InputStream>()->source;
    if (const auto* reader = std::get_if<Pipeline::Reader>(&source)) {
        const std::size_t count = (*reader)(room.data(), room.size());
        if (count > room.size())
            throw Error(fmt::format("{} says that it read {} bytes, but had room for {}", describe(input),
                                    count, room.size()));
        return count;
    }
    while (alarm.await(std::get<int>(source), POLLIN)) {
        if (const ssize_t count = read(std::get<int>(source), room.data(), room.size()); count >= 0)
            return count;
        if (!may_try_again())
            throw Error(fmt::format("cannot read {}: {}", describe(input), system_reason()));
    }
    return 0;
}

/// A write that does not wait for a reader. The descriptor's own flags are shared with its owner, so they stay.
ssize_t write_some(int descriptor, std::span<const std::byte> bytes) {
    struct stat status {};
    fstat(descriptor, &status);
    if (S_ISSOCK(status.st_mode)) return send(descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (!S_ISFIFO(status.st_mode)) return write(descriptor, bytes.data(), bytes.size());
    const int twin =
        open(fmt::format("/proc/self/fd/{}", descriptor).c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (twin < 0) return write(descriptor, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
    const ssize_t count = write(twin, bytes.data(), bytes.size());
    close(twin);
    return count;
}

}  // namespace

Alarm::Alarm() : descriptor_(eventfd(0, EFD_CLOEXEC)) {
    if (descriptor_ < 0) throw Error("cannot make an event descriptor: " + system_reason());
}

Alarm::~Alarm() { close(descriptor_); }

void Alarm::ring() const { eventfd_write(descriptor_, 1); }

bool Alarm::await(int descriptor, short events) const {
    std::array<pollfd, 2> watched{{{descriptor_, POLLIN, 0}, {descriptor, events, 0}}};
    while (poll(watched.data(), watched.size(), -1) < 0)
        if (!may_try_again()) throw Error("cannot wait for a stream: " + system_reason());
    return watched[0].revents == 0;
}

std::size_t read_block(const Part& input, std::span<std::byte> block, const Alarm& alarm) {
    std::span<std::byte> rest = block;
    while (!rest.empty()) {
        const std::size_t count = read_some(input, rest, alarm);
        if (count == 0) break;
        rest = rest.subspan(count);
    }
    std::ranges::fill(rest, std::byte{});
    return block.size() - rest.size();
}

void write_block(const Part& output, std::span<const std::byte> block, const Alarm& alarm) {
    const auto& sink = output.as<OutputStream>()->sink;
    if (const auto* writer = std::get_if<Pipeline::Writer>(&sink))
        return (*writer)(block.data(), block.size());
    while (!block.empty() && alarm.await(std::get<int>(sink), POLLOUT)) {
        const ssize_t count = write_some(std::get<int>(sink), block);
        if (count >= 0)
            block = block.subspan(count);
        else if (!may_try_again())
            throw Error(fmt::format("cannot write {}: {}", describe(output),
                                    errno == EPIPE ? "its reader has closed it" : system_reason()));
    }
}

}  // namespace udop::pipeline
