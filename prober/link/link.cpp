// What `udopc probe` runs on two hosts to time their link: `ping` sends a token, and waits for `pong`'s answer.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

/// Times many small tokens. Then it doubles their size until one takes long, and times a few of that size.
class Stopwatch {
public:
    void start() { sent_ = Clock::now(); }

    /// Takes the time of the last round trip, and gives the bytes for the next.
    long stop() {
        const double seconds = std::chrono::duration<double>(Clock::now() - sent_).count();
        if (small_.size() < small_rounds) {
            small_.push_back(seconds);
            return small_bytes;
        }
        if (large_bytes_ == 0) return large_bytes_ = first_large_bytes;
        if (large_.empty() && seconds - median(small_) < long_seconds && large_bytes_ < most_bytes)
            return large_bytes_ *= 2;
        if (large_.size() < large_rounds) large_.push_back(seconds);
        // A delay that was not the link's has ended the doubling too soon.
        if (!large_.empty() && large_.back() - median(small_) < long_seconds / 4 && large_bytes_ < most_bytes)
            large_.clear();
        return large_.size() < large_rounds ? large_bytes_ : small_bytes;
    }

    [[nodiscard]] double latency() const { return median(small_) / 2; }

    /// From the best time, since the first tokens of a size also pay for their buffers.
    [[nodiscard]] double bytes_per_second() const {
        if (large_.empty()) return 0;
        const double seconds = *std::ranges::min_element(large_);
        return static_cast<double>(large_bytes_) / std::max(seconds - median(small_), seconds / 2);
    }

private:
    static constexpr std::size_t small_rounds = 500, large_rounds = 7;
    static constexpr long small_bytes = 8, first_large_bytes = 1 << 16, most_bytes = 1 << 25;
    static constexpr double long_seconds = 0.2;

    static double median(std::vector<double> times) {
        std::ranges::sort(times);
        return times.empty() ? 0 : times[times.size() / 2];
    }

    Clock::time_point sent_;
    std::vector<double> small_;
    std::vector<double> large_;
    long large_bytes_ = 0;
};

Stopwatch stopwatch;

}  // namespace

/// UDOP LinkTick
/// - int64 out

/// KERNEL link_tick
/// > LinkTick
/// @cpu
void link_tick(std::int64_t* out) { *out = 0; }

/// UDOP LinkPing
/// + int64 tick
/// + int64 answer
/// - uint8[N] out

/// KERNEL link_ping
/// > LinkPing
/// @cpu
/// SHAPE link_size
/// FINISH link_report
void link_ping(std::uint8_t* out, long N) {
    std::memset(out, 1, N);
    stopwatch.start();
}

void link_size(long* N) { *N = stopwatch.stop(); }

void link_report() { std::printf("link: %g %g\n", stopwatch.latency(), stopwatch.bytes_per_second()); }

/// UDOP LinkPong
/// + uint8[N] in
/// - int64 answer

/// KERNEL link_pong
/// > LinkPong
/// @cpu
void link_pong(std::int64_t* answer, long N) { *answer = N; }
