#pragma once

#include <optional>
#include <vector>

#include "base/program.hpp"
#include "base/timings.hpp"

namespace udop {

/// The shortest trial that gets past warming up.
inline constexpr Trial shortest_trial{.tokens = 1, .iterations = 3, .repeats = 1};

bool is_longer_than_shortest(const Trial& trial);

/// The median of the samples after warming up. Nothing if there are none.
std::optional<double> typical_seconds(std::vector<double> samples);

/// What the first samples took beyond that, while they wrote to fresh memory.
double startup_seconds(const std::vector<double>& samples);

/// As long a trial as fits in about a second, judged by the timings of the shortest.
Trial affordable_trial(const Dataflow& flow, const Timings& shortest);

}  // namespace udop
