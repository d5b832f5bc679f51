#pragma once

namespace udop {

/// From now on a crash, a request to stop, or a kernel that calls `exit` writes to the descriptor which nodes
/// were in their kernels. The process then ends as it would have, but never with status 0.
void arrange_last_words(int descriptor);

/// Says which nodes are in their kernels, for a process that is about to exit at once.
void say_last_words(const char* cause);

/// Gives the calling thread a second stack, so that even an overflow of its own gets its last words.
void add_signal_stack();

}  // namespace udop
