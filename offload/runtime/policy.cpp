#include "offload/runtime/policy.hpp"

namespace udop::offload {
namespace {

// Rough, and for a data-centre card on PCIe. The two sides usually differ by far more than their error.
constexpr double core_rate = 4e9, gpu_thread_rate = 1e8, gpu_threads = 16384;
constexpr double launch_seconds = 10e-6, copy_seconds = 10e-6, bus_rate = 8e9, start_seconds = 0.3;

double seconds_for(Traffic traffic) {
    return static_cast<double>(traffic.copies) * copy_seconds + static_cast<double>(traffic.bytes) / bus_rate;
}

}  // namespace

double Policy::gain_of(Effort effort) const {
    return effort.operations / (std::min<double>(cores_, effort.threads) * core_rate) -
           effort.operations / (std::min(gpu_threads, effort.threads) * gpu_thread_rate) - launch_seconds;
}

bool Policy::wants_start(Effort effort) { return (lost_ += std::max(gain_of(effort), 0.0)) > start_seconds; }

bool Policy::wants_device(Effort effort, Traffic on_device, Traffic on_host) {
    const double gain = gain_of(effort), price = seconds_for(on_device) - seconds_for(on_host);
    if (gain > price) return true;
    if (gain <= 0 || (lost_ += gain) < price * patience_) return false;
    lost_ = 0;
    patience_ *= 2;
    return true;
}

}  // namespace udop::offload
