#include "scheduler/score.hpp"

#include <cmath>

#include "model/planning/forecast.hpp"
#include "model/planning/memory.hpp"

namespace udop {

bool Score::beats(const Score& other) const {
    constexpr double rounding = 1e-10;
    if (std::abs(excess_bytes - other.excess_bytes) >= 1) return excess_bytes < other.excess_bytes;
    return seconds < other.seconds * (1 - rounding);
}

Score score_of(const Problem& problem, const Schedule& schedule) {
    constexpr double host_doubling = 4e-5, worker_doubling = 4e-6, least_seconds = 1e-9;
    const std::vector<Layout> layouts = lay_out(schedule);
    std::vector<bool> in_use(problem.hardware.hosts.size());
    long workers = 0;
    for (const Layout& layout : layouts) {
        workers += layout.pattern->workers;
        for (const Site& site : layout.sites) in_use[site.host] = true;
    }
    const double trifle = host_doubling * std::log2(std::count(in_use.begin(), in_use.end(), true)) +
                          worker_doubling * std::log2(workers);
    const double seconds = duration_of(problem, schedule, estimate_traffic(problem, layouts, schedule));
    return {memory_excess(problem, layouts), (seconds + least_seconds) * (1 + trifle)};
}

}  // namespace udop
