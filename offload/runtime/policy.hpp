#pragma once

#include "offload/runtime/mirrors.hpp"

namespace udop::offload {

/// Says which loops are worth the GPU. Starting it and moving arrays pay only over many loops, and nobody knows how many will
/// come, so it pays for them once staying on the CPU has lost as much.
class Policy {
public:
    explicit Policy(int cores) : cores_(cores) {}

    /// Seconds that the GPU saves with the data in place. It is negative for a small loop.
    [[nodiscard]] double gain_of(Effort effort) const;
    bool wants_start(Effort effort);
    bool wants_device(Effort effort, Traffic on_device, Traffic on_host);

private:
    int cores_;
    double lost_ = 0;
    /// Doubles with each move that was paid from losses, so that arrays which keep coming back are soon left alone.
    double patience_ = 1;
};

}  // namespace udop::offload
