#pragma once

#include <algorithm>
#include <deque>
#include <filesystem>
#include <vector>

#include "base/files.hpp"
#include "base/probe.hpp"
#include "runtime/token.hpp"

namespace udop {

/// Watches an output of one copy of a node, on one host. Nothing ever waits for it.
class Tap {
public:
    Tap(PortRef output, ElementType type, Memory& host_memory)
        : output_(output), type_(type), host_memory_(host_memory) {}

    [[nodiscard]] PortRef output() const { return output_; }

    /// An array is not copied: holding its pieces keeps their buffers out of the pool.
    void record(long firing, const Token& token);
    void write(DraftFile& parts) const;

private:
    PortRef output_;
    ElementType type_;
    Memory& host_memory_;
    long last_firing_ = 0;
    Token last_ = Token::marker(Token::Kind::gap);
    std::deque<ProbedValue> values_;
};

/// One host's taps, for the outputs that are probed.
class Taps {
public:
    Taps(const Dataflow& flow, std::vector<PortRef> probes, Memory& host_memory)
        : flow_(flow), probes_(std::move(probes)), host_memory_(host_memory) {}

    [[nodiscard]] bool watches(int node) const {
        return std::ranges::count(probes_, node, &PortRef::node) > 0;
    }
    /// New taps for one copy of the node; mostly none. Only before the run starts.
    std::vector<Tap*> attach(int node);
    /// Writes this host's parts of each probe, once the run has ended. Throws Error.
    void write(const std::filesystem::path& folder, int host) const;

private:
    const Dataflow& flow_;
    std::vector<PortRef> probes_;
    Memory& host_memory_;
    std::deque<Tap> taps_;
};

}  // namespace udop
