#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <span>
#include <vector>

namespace udop::examiner {

std::size_t page_size();

inline bool is_within(const std::byte* address, std::span<const std::byte> region) {
    return address >= region.data() && address < region.data() + region.size();
}

struct Touch {
    const std::byte* address = nullptr;
    bool is_write = false;
};

/// While it exists, an access to a protected page of these regions is noted and then allowed, so the kernel
/// runs on. Only one may exist at a time. A fault anywhere else ends the process as usual.
class Tripwire {
public:
    explicit Tripwire(std::vector<std::span<std::byte>> regions);
    Tripwire(const Tripwire&) = delete;
    Tripwire& operator=(const Tripwire&) = delete;
    ~Tripwire();

    /// The first read and the first write of each page, as far as there was room for them.
    [[nodiscard]] std::vector<Touch> touches() const;

private:
    static void on_fault(int signal, siginfo_t* details, void* context);
    bool allow(std::byte* address);

    std::vector<std::span<std::byte>> regions_;
    std::array<std::atomic<const std::byte*>, 256> faults_{};
    std::atomic<std::size_t> count_ = 0;
    struct sigaction earlier_action_ {};
};

}  // namespace udop::examiner
