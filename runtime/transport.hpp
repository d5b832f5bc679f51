#pragma once

#include <cstddef>
#include <optional>

#include "runtime/memory.hpp"

namespace udop {

/// Bytes in the host's memory. Their number is a multiple of `Memory::alignment`.
struct Message {
    BufferPtr buffer;
    std::size_t bytes = 0;
};

/// Carries messages between hosts, in order for each pair. One thread at a time may call it, and no call
/// but `close` waits for another host. Failures throw Error.
class Transport {
public:
    virtual ~Transport() = default;

    [[nodiscard]] virtual int host() const = 0;
    [[nodiscard]] virtual int host_count() const = 0;

    virtual void send(int to_host, Message message) = 0;
    /// Moves all transfers along, and returns the next message that has arrived, in a buffer from `memory`.
    virtual std::optional<Message> receive(Memory& memory) = 0;
    /// Whether a transfer is under way, and so needs further calls of `receive`.
    [[nodiscard]] virtual bool busy() const = 0;

    /// Every host calls this once it has sent its last message. What still arrives is dropped.
    virtual void close(Memory& memory) = 0;
    /// Ends the run on every host. It need not return.
    virtual void abort() = 0;
};

}  // namespace udop
