#include "profiler/corrections.hpp"

#include <algorithm>
#include <cmath>

namespace udop {
namespace {

/// Up to this, a run may differ from a trial by the state of the machine, which would slow any kernel.
constexpr double machine_ratio = 1.5;
/// What two runs of one plan may differ by.
constexpr double noise_ratio = 1.15;

/// The same kernel's nearest width that has run, or else the pattern that ran last.
std::size_t witness_for(const Pattern& pattern, const std::vector<Cost>& costs,
                        const std::vector<std::size_t>& ran) {
    return std::ranges::min(ran, {}, [&](std::size_t index) {
        const Pattern& other = costs[index].pattern;
        if (other.kernel != pattern.kernel) return std::pair(true, 0.0);
        return std::pair(false, std::abs(std::log(static_cast<double>(other.workers) /
                                                  static_cast<double>(pattern.workers))));
    });
}

}  // namespace

void correct(std::vector<Cost>& costs, const std::vector<std::optional<RealCost>>& real) {
    std::vector<std::size_t> ran;
    std::vector<RealCost> found(costs.size());
    for (std::size_t index = 0; index < costs.size(); index++) {
        if (!real[index]) continue;
        found[index] = *real[index];
        ran.push_back(index);
    }
    if (ran.empty()) return;
    std::ranges::stable_sort(ran, std::greater(), [&](std::size_t index) { return found[index].date; });

    const std::vector<Cost> before = costs;
    for (std::size_t index = 0; index < costs.size(); index++) {
        Cost& cost = costs[index];
        if (real[index]) {
            cost.seconds = found[index].seconds;
            cost.estimated = false;
            continue;
        }
        const std::size_t witness = witness_for(cost.pattern, before, ran);
        const Cost& expected = before[witness];
        if (expected.seconds <= 0) continue;
        const double ratio = found[witness].seconds / expected.seconds;
        const double bounded = std::clamp(ratio, 1 / machine_ratio, machine_ratio);
        // A kernel's data, and a model's error, are the same at every width.
        const bool alike =
            expected.pattern.kernel == cost.pattern.kernel ||
            (expected.estimated && cost.estimated && expected.pattern.on_gpu() == cost.pattern.on_gpu());
        cost.seconds *= alike ? ratio : bounded;
        cost.estimated |= alike && ratio != bounded;
    }

    // What ran last stays ahead of what ran before and was faster by no more than noise.
    const double incumbent = costs[ran.front()].seconds;
    for (const std::size_t index : ran)
        if (double& seconds = costs[index].seconds; seconds < incumbent && seconds * noise_ratio > incumbent)
            seconds = incumbent * 1.01;
}

}  // namespace udop
