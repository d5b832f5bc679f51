#pragma once

#include "runtime/pipe.hpp"
#include "runtime/token.hpp"
#include "runtime/transport.hpp"

namespace udop {

/// What one message between hosts says: credits for a pipe's writer, or else a token for its reader.
struct Letter {
    PipeId pipe;
    long credits = 0;
    bool stopped = false;  ///< Its sender knows that the run was interrupted.
    Token token;
};

/// Packs the token's pieces, from any memory, behind a header. All hosts have one byte order.
Message encode(const PipeId& pipe, long credits, bool stopped, const Token& token, Memory& host_memory);

/// Reads the letter that starts at `offset`, and moves that past it, since a message may be several joined together.
/// The pieces point into the message's buffer.
Letter decode(const Message& message, std::size_t& offset);

}  // namespace udop
