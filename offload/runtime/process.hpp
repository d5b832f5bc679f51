#pragma once

#include <mutex>
#include <string>

#include "offload/runtime/policy.hpp"

namespace udop::offload {

enum class Mode { automatic, mandatory, off, emulate };

/// What the runtime keeps for the whole program. All but `mode` needs the lock.
struct Process {
    struct Tally {
        long on_device = 0;
        long on_host = 0;
        std::string why;
    };

    /// Reads the environment, and is never destroyed.
    static Process& get();

    /// Whether there is a device to run on.
    bool start();
    /// Locks, and ends the program if the device fails.
    void touch(Extent extent, bool is_write);

    std::atomic<Mode> mode = Mode::automatic;
    /// Other threads, or a network, may change an array's neighbours while a loop runs. Nothing stays on the device then.
    bool shares_memory = false;
    std::recursive_mutex mutex;
    Geometry geometry;
    const Backend* gpu = nullptr;
    std::atomic<Mirrors*> mirrors = nullptr;  ///< Once it has started.
    Extent results;                           ///< Both sides reach it, which spares a reduction two copies.
    Policy policy;
    bool has_no_gpu = false;
    std::map<std::string_view, Tally> tallies;  ///< By place.

private:
    Process();
};

[[noreturn]] void fail(const std::string& message);

/// Fails for numbers out of range. 0 stands for the default.
Geometry checked_geometry(long blocks, long threads);

}  // namespace udop::offload
