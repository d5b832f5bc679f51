#include "verifier/examiner/tripwire.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace udop::examiner {
namespace {

std::atomic<Tripwire*> armed = nullptr;

std::uintptr_t page_of(const std::byte* address) {
    return reinterpret_cast<std::uintptr_t>(address) / page_size();
}

}  // namespace

std::size_t page_size() {
    static const std::size_t size = sysconf(_SC_PAGESIZE);
    return size;
}

Tripwire::Tripwire(std::vector<std::span<std::byte>> regions) : regions_(std::move(regions)) {
    armed = this;
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &earlier_action_);
}

Tripwire::~Tripwire() {
    sigaction(SIGSEGV, &earlier_action_, nullptr);
    armed = nullptr;
}

void Tripwire::on_fault(int signal, siginfo_t* details, void* /*context*/) {
    if (details->si_code > 0 && armed.load()->allow(static_cast<std::byte*>(details->si_addr))) return;
    std::signal(signal, SIG_DFL);
    raise(signal);
}

// A page's first fault makes it readable. A second must then be a write, on any kind of CPU.
bool Tripwire::allow(std::byte* address) {
    const auto region =
        std::ranges::find_if(regions_, [&](std::span<std::byte> bytes) { return is_within(address, bytes); });
    if (region == regions_.end()) return false;
    const std::size_t index = count_++;
    if (index >= faults_.size()) return mprotect(region->data(), region->size(), PROT_READ | PROT_WRITE) == 0;

    faults_[index] = address;
    const bool again = std::any_of(faults_.begin(), faults_.begin() + index, [&](const std::byte* other) {
        return page_of(other) == page_of(address);
    });
    std::byte* const page = address - (address - region->data()) % page_size();
    return mprotect(page, page_size(), again ? PROT_READ | PROT_WRITE : PROT_READ) == 0;
}

std::vector<Touch> Tripwire::touches() const {
    std::vector<Touch> touches;
    for (const std::byte* address : std::span(faults_).first(std::min(count_.load(), faults_.size()))) {
        const auto first = std::ranges::find(touches, page_of(address),
                                             [](const Touch& touch) { return page_of(touch.address); });
        if (first != touches.end() && first->address == address)
            first->is_write = true;
        else
            touches.push_back({address, first != touches.end()});
    }
    return touches;
}

}  // namespace udop::examiner
