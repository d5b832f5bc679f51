#pragma once

#include <atomic>

#include "offload/runtime/footprint.hpp"
#include "offload/runtime/pool.hpp"

namespace udop::offload {

struct Traffic {
    std::size_t bytes = 0;
    std::size_t copies = 0;

    void add(std::size_t more) {
        bytes += more;
        copies++;
    }
};

/// The device's copies of the host's memory. Its functions throw std::runtime_error if the device fails.
class Mirrors {
public:
    explicit Mirrors(const Backend& backend) : backend_(backend), pool_(backend) {}

    /// Needs no lock.
    [[nodiscard]] bool is_empty() const { return count_ == 0; }

    /// What a loop would cause on the device, the way back included, and on the host.
    [[nodiscard]] Traffic traffic_on_device(const Footprint& footprint) const;
    [[nodiscard]] Traffic traffic_on_host(const Footprint& footprint) const;

    /// Brings the device's copies up to date, and points the roots at them. False if there is no room.
    bool lend(const Footprint& footprint);
    /// After the loop. What may not stay comes back.
    void settle(const Footprint& footprint);

    /// Before the host uses that memory.
    void touch(Extent extent, bool is_write);
    /// For memory whose life has ended.
    void discard(Extent extent);

    Traffic uploads;
    Traffic downloads;

private:
    struct Patch {
        std::size_t offset;
        Address on_host;
        Address on_device;

        bool operator==(const Patch&) const = default;
    };

    struct Mirror {
        Extent extent;
        Address device = 0;
        bool is_filled = false;
        bool is_newer = false;
        std::vector<Patch> patches;
        std::vector<std::byte> as_sent;  ///< If only changes may come back.
    };

    using Map = std::map<Address, Mirror>;  ///< By the end of the extent.

    [[nodiscard]] const Mirror* find(Extent extent) const;
    bool make_room(const Footprint& footprint);
    [[nodiscard]] Address translate(const Pointer& pointer) const;
    void upload(Mirror& mirror, bool keeps_copy);
    void download(Mirror& mirror);
    Map::iterator drop(Map::iterator entry);
    void copy(void* to, const void* from, std::size_t bytes) const;

    const Backend& backend_;
    Pool pool_;
    Map mirrors_;
    std::atomic<std::size_t> count_ = 0;
};

constexpr Extent everything{0, ~Address{0}};

}  // namespace udop::offload
