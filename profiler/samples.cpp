#include "profiler/samples.hpp"

#include <cmath>

namespace udop {
namespace {

int loop_depth(const Dataflow& flow, const Node& node) {
    int depth = 0;
    for (int loop = node.loop; loop != none; loop = flow.loops[loop].parent) depth++;
    return depth;
}

}  // namespace

bool is_longer_than_shortest(const Trial& trial) {
    return trial.tokens > shortest_trial.tokens || trial.iterations > shortest_trial.iterations ||
           trial.repeats > shortest_trial.repeats;
}

std::optional<double> typical_seconds(std::vector<double> samples) {
    if (samples.empty()) return std::nullopt;
    const long warm_up = (std::ssize(samples) + 2) / 4;
    const auto median = samples.begin() + warm_up + (std::ssize(samples) - warm_up - 1) / 2;
    std::nth_element(samples.begin() + warm_up, median, samples.end());
    return *median;
}

double startup_seconds(const std::vector<double>& samples) {
    constexpr std::size_t buffers = 2;
    const double typical = typical_seconds(samples).value_or(0);
    double seconds = 0;
    for (std::size_t index = 0; index < std::min(buffers, samples.size()); index++)
        seconds += std::max(samples[index] - typical, 0.0);
    return seconds;
}

Trial affordable_trial(const Dataflow& flow, const Timings& shortest) {
    constexpr double repeating_budget = 0.2, looping_budget = 0.3, whole_budget = 0.6;
    constexpr long most_repeats = 3, most_iterations = 16, most_tokens = 8;
    const auto seconds_of = [&](const Trial& trial) {
        const double more_iterations = static_cast<double>(trial.iterations) / shortest_trial.iterations;
        double seconds = 0;
        for (std::size_t index = 0; index < flow.nodes.size(); index++) {
            const Node& node = flow.nodes[index];
            const std::vector<double>& samples = shortest.stages[index].samples;
            const long repeats = node.pure && node.loop == none ? trial.repeats : 1;
            seconds += typical_seconds(samples).value_or(0) *
                       static_cast<double>(std::ssize(samples) * repeats) *
                       std::pow(more_iterations, loop_depth(flow, node));
        }
        return seconds * static_cast<double>(trial.tokens);
    };
    Trial trial = shortest_trial;
    const auto lengthen = [&](long& count, long most, double limit) {
        while (count < most) {
            count++;
            if (seconds_of(trial) <= limit) continue;
            count--;
            break;
        }
    };
    lengthen(trial.repeats, most_repeats, seconds_of(trial) + repeating_budget);
    lengthen(trial.iterations, most_iterations, seconds_of(trial) + looping_budget);
    lengthen(trial.tokens, most_tokens, seconds_of(trial) + whole_budget);
    return trial;
}

}  // namespace udop
