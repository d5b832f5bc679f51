#pragma once

#include <filesystem>
#include <limits>

#include "base/files.hpp"
#include "base/host_protocol.hpp"
#include "base/program.hpp"

namespace udop::control {

/// Tells how far another host's clock is ahead of ours, from the quickest of some round trips.
class ClockOffset {
public:
    /// In nanoseconds: our clock when we asked, its answer, and ours when that came.
    void add_round_trip(long asked, long answer, long answered);
    [[nodiscard]] long nanoseconds() const { return offset_; }
    [[nodiscard]] int round_trips() const { return round_trips_; }

private:
    long quickest_ = std::numeric_limits<long>::max();
    long offset_ = 0;
    int round_trips_ = 0;
};

/// The hosts' traces, joined into one Chrome trace. They wait in a file, so only one is in memory at a time.
/// Failures throw Error.
class Timeline {
public:
    explicit Timeline(std::size_t hosts) : clocks(hosts) {}

    void add(int host, std::string_view packed_trace);
    /// Gives the number of spans that the hosts had no room for.
    [[nodiscard]] long write(const Program& program, const std::filesystem::path& path) const;

    std::vector<ClockOffset> clocks;

private:
    struct Entry {
        int host = 0;
        long offset = 0;
        std::size_t size = 0;
    };

    [[nodiscard]] HostTrace load(const Entry& entry) const;
    [[nodiscard]] long first_moment() const;

    File spool_;
    std::vector<Entry> entries_;
};

}  // namespace udop::control
