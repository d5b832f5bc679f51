#pragma once

#include "../support/extent.hpp"
#include "../support/require.hpp"
#include "history.hpp"

namespace components {

/// UDOP Frames
/// Cuts a stream into frames of size samples, hop samples apart; without a hop, they abut.
/// The frames that a block completes leave together, as rows. Window gives a token for each frame instead,
/// which is too little work for a GPU.
/// TYPE T = float|double|complex64|complex128
/// + T[N] in
/// - T[F][size] out
/// PARAM int64 size
/// PARAM int64 hop = 0
/// CATEGORY Signals

// A frame's tick is its last sample.
inline Cadence framing_cadence(long size, long hop) {
    require(size >= 1, "the size is %ld, but must be 1 or more", size);
    require(hop >= 0, "the hop is %ld, but cannot be negative", hop);
    return {1, hop == 0 ? size : hop, size - 1};
}

// How many of the stream's last samples the next frame holds.
inline long samples_in_next_frame(const Cadence& cadence, long size) {
    return std::max(size - 1 - cadence.next, 0L);
}

}  // namespace components
