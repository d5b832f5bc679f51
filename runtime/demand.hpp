#pragma once

#include <limits>
#include <vector>

#include "runtime/layout.hpp"

namespace udop {

inline constexpr long endless = std::numeric_limits<long>::max();

/// Decides when the gangs that make tokens of their own accord stop: sources, cycles that no stream feeds,
/// and loops with `every`. All others end when an input does.
class DemandGraph {
public:
    explicit DemandGraph(const Layout& layout);

    /// The most tokens that the gang fires on.
    [[nodiscard]] long firing_limit(int gang) const { return firing_limits_[gang]; }

    /// Whether no stream from elsewhere feeds the gang, so that it must stop itself when the run is to drain.
    [[nodiscard]] bool is_source(int gang) const { return self_driven_[gang]; }

    /// Whether the gang must ask `is_wanted` as it goes.
    [[nodiscard]] bool watches(int gang) const { return watches_[gang]; }
    /// The gangs to tell when the link's consumer has stopped reading it.
    [[nodiscard]] const std::vector<int>& watchers(int link) const { return watchers_[link]; }

    /// Whether open links lead from the gang to one whose work is seen.
    [[nodiscard]] bool is_wanted(int gang, const std::vector<bool>& closed_links) const;

    /// Whether the gang's tokens lead back to it.
    [[nodiscard]] bool is_on_cycle(int gang) const;

private:
    /// Includes the gang itself.
    [[nodiscard]] std::vector<bool> downstream_of(int gang, const std::vector<bool>& closed_links) const;
    [[nodiscard]] bool in_one_cycle(int gang, int other) const;
    [[nodiscard]] bool needs_watching(int gang) const;

    const Layout& layout_;
    std::vector<int> cycle_of_;
    std::vector<bool> self_driven_;
    std::vector<bool> seen_;
    std::vector<long> firing_limits_;
    std::vector<bool> watches_;
    std::vector<std::vector<int>> watchers_;
};

}  // namespace udop
