#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

// What a host's program and the control program tell each other, as Notes over the socket that `--control` names.
// The program ends at once if that socket closes.
namespace udop {

namespace to_program {
/// The first note, before which the program does nothing. Its body is a Briefing.
inline constexpr const char* briefing = "briefing";
/// Every host's `address`, in order, a line for each.
inline constexpr const char* addresses = "addresses";
/// Sources are to stop. The program still ends as usual, with `timings` and status 0, but its results are partial.
inline constexpr const char* drain = "drain";
/// Asks for `waits`.
inline constexpr const char* tell_waits = "tell-waits";
/// The program says on standard error which kernels were running, sends any `trace`, and exits with status 1.
inline constexpr const char* end = "end";
}  // namespace to_program

namespace from_program {
/// With the tcp transport, where it listens. It then waits for `addresses`.
inline constexpr const char* address = "address";
/// A Pulse.
inline constexpr const char* pulse = "pulse";
/// A line for each of its nodes that waits or is in its kernel: "'b' waits for a token from 'a' on host 0".
inline constexpr const char* waits = "waits";
/// It got this signal, SIGINT or SIGTERM, as a number. It goes on until it is told otherwise.
inline constexpr const char* signal = "signal";
/// After `drain`: the name of a loop that would keep the run going for long.
inline constexpr const char* long_loop = "long-loop";
/// The path of a file that it has created, and that must be removed if it is still there after the run.
inline constexpr const char* draft = "draft";
/// It has failed, has said why on standard error, and is about to exit. The body is empty.
inline constexpr const char* failed = "failed";
/// Its HostTrace, when it ends in any way but a crash.
inline constexpr const char* trace = "trace";
/// From host 0 when all have finished: their Timings.
inline constexpr const char* timings = "timings";
}  // namespace from_program

/// Gives a ReadNpy or WriteNpy node another file on this host.
struct FileStandIn {
    std::string node;
    std::string path;
};

struct Briefing {
    int host = 0;
    std::string secret;     ///< From `make_secret`. A part of it also names the run's shared drafts.
    std::string listen_ip;  ///< Set for the tcp transport. Without it, a program with several hosts uses MPI.
    double pulse_seconds = 0.25;
    bool traces = false;
    std::vector<FileStandIn> files;
};

/// How far a node outside all loops, or an outermost loop, has come. One host reports each.
struct Meter {
    std::string name;
    double done = 0;              ///< Tokens, with the finished part of the one in hand.
    std::optional<double> total;  ///< Where it is known.
    long iteration = 0;           ///< Of the token in hand.
    double seconds = 0;           ///< Since it began its first token.
    bool has_ended = false;
};

struct Pulse {
    long steps = 0;  ///< Grows whenever a node on this host gets something done.
    std::vector<Meter> meters;
};

/// A stretch of time on one of a host's tracks.
struct TraceSpan {
    enum class Kind {
        kernel,   ///< `node` is in its kernel, for `firing` and `iteration`.
        wait,     ///< `node` waits for tokens, halos or room.
        send,     ///< `bytes` for `node` leave for host `peer`. It takes no time.
        receive,  ///< They have arrived from host `peer`. Nor does this.
    };

    Kind kind = Kind::kernel;
    int node = 0;      ///< Its index, or -1 for the runtime's own messages.
    double begin = 0;  ///< In seconds after the trace's origin.
    double seconds = 0;
    long firing = 0;
    long iteration = 0;
    int peer = 0;
    long bytes = 0;
};

/// Spans that do not overlap, in order.
struct TraceTrack {
    std::string name;  ///< "core 0", "GPU 1", "network" or "jacobi waits".
    std::vector<TraceSpan> spans;
};

struct HostTrace {
    long origin_nanoseconds = 0;  ///< On this host's CLOCK_REALTIME.
    std::vector<TraceTrack> tracks;
    long dropped_spans = 0;  ///< Those that came after the host's limit was reached.
};

/// The readers throw TextError.
Json to_json(const Briefing& briefing);
Briefing briefing_from_json(const Json& json);
Json to_json(const Pulse& pulse);
Pulse pulse_from_json(const Json& json);

/// A trace may have millions of spans, so it travels packed. All hosts have one byte order.
std::string pack(const HostTrace& trace);
/// Throws Error.
HostTrace unpack_trace(std::string_view bytes);

}  // namespace udop
