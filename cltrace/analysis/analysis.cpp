#include "cltrace/analysis/analysis.hpp"

#include <fmt/format.h>

#include "cltrace/analysis/findings.hpp"
#include "cltrace/analysis/width.hpp"

namespace udop::cltrace {
namespace {

int most_at_once(const Analysis& analysis, bool heeds_false) {
    std::vector<bool> is_launch;
    for (const Command& command : analysis.history.commands)
        is_launch.push_back(command.operation == Operation::launch);
    std::vector<std::pair<int, int>> arcs;
    for (const Dependence& edge : analysis.dependences)
        if ((edge.is_true() || (heeds_false && !edge.is_implied)) &&
            (arcs.empty() || arcs.back() != std::pair(edge.from, edge.to)))
            arcs.emplace_back(edge.from, edge.to);
    return width_of(is_launch, arcs);
}

}  // namespace

Analysis analyse(History history, const std::vector<double>& slowness) {
    Analysis analysis{std::move(history)};
    Order order(analysis.history);
    find_host_changes(analysis.history, order);
    analysis.dependences = find_dependences(analysis.history);
    analysis.independent_tasks = most_at_once(analysis, false);
    analysis.as_written = most_at_once(analysis, true);
    analysis.findings = find_findings(analysis, order);
    analysis.completed_by = std::move(order).completions();
    analysis.critical_path = find_critical_path(analysis.history, analysis.dependences);
    analysis.split = find_split(analysis.history, analysis.dependences,
                                slowness.empty() ? measured_slowness(analysis.history) : slowness);
    return analysis;
}

std::string bytes_text(std::uint64_t bytes) {
    const auto number = static_cast<double>(bytes);
    if (number < 1e3) return fmt::format("{} bytes", bytes);
    return number < 1e6   ? fmt::format("{:.1f} kB", number / 1e3)
           : number < 1e9 ? fmt::format("{:.1f} MB", number / 1e6)
                          : fmt::format("{:.1f} GB", number / 1e9);
}

std::string seconds_text(double seconds) {
    return seconds < 1e-3 ? fmt::format("{:.0f} µs", seconds * 1e6)
           : seconds < 1  ? fmt::format("{:.1f} ms", seconds * 1e3)
                          : fmt::format("{:.2f} s", seconds);
}

}  // namespace udop::cltrace
