#include "model/planning/memory.hpp"

#include <fmt/format.h>

#include "model/planning/holdings.hpp"

namespace udop {
namespace {

std::vector<long> least_capacities(const Problem& problem) {
    std::vector<long> capacities;
    capacities.reserve(problem.links.size());
    for (const Link& link : problem.flow.links) capacities.push_back(link.capacity);
    return capacities;
}

/// Whether the smallest memory could hold every token, several times over. Most graphs need no closer look.
bool surely_fits(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    constexpr double copies_and_halos = 16;
    double bytes = 0;
    for (int node = 0; node < problem.node_count(); node++) {
        const auto workers = static_cast<double>(layouts[node].pattern->workers);
        for (const double output : problem.nodes[node].known_output_bytes) bytes += output * workers;
        for (const int link : problem.nodes[node].links_in)
            bytes += problem.links[link].known_bytes *
                     (workers + waiting_tokens(problem, layouts, link, problem.flow.links[link].capacity));
    }
    return bytes * copies_and_halos < problem.hardware.smallest_memory;
}

std::vector<double> peak_of(const Problem& problem, const std::vector<NodeLayout>& layouts,
                            const std::vector<long>& capacities, double Holding::*counted) {
    // In a stream all nodes hold their tokens at once, but a single token's arrays are freed after their last use.
    const bool single_token = problem.most_firings <= 1;
    std::vector<double> use(problem.hardware.memory_count());
    std::vector<std::vector<std::pair<long, double>>> taken(gathering_step(problem.node_count()));
    std::vector<std::vector<std::pair<long, double>>> freed(taken.size());
    for (int node = 0; node < problem.node_count(); node++) {
        for (const Holding& holding : holdings_of(problem, layouts, capacities, node)) {
            taken[holding.first_step].emplace_back(holding.memory, holding.*counted);
            if (single_token) freed[holding.last_step].emplace_back(holding.memory, holding.*counted);
        }
    }
    std::vector<double> peak = use;
    for (std::size_t step = 0; step < taken.size(); step++) {
        for (const auto& [memory, bytes] : taken[step])
            peak[memory] = std::max(peak[memory], use[memory] += bytes);
        for (const auto& [memory, bytes] : freed[step]) use[memory] -= bytes;
    }
    return peak;
}

struct Overflow {
    int host = 0;
    int gpu = none;
    double capacity = 0;
    double excess = 0;
};

std::vector<Overflow> overflows(const Problem& problem, const std::vector<NodeLayout>& layouts,
                                const std::vector<long>& capacities,
                                double Holding::*counted = &Holding::bytes) {
    const Hardware& hardware = problem.hardware;
    const std::vector<double> use = peak_of(problem, layouts, capacities, counted);
    std::vector<Overflow> found;
    for (int host = 0; host < std::ssize(hardware.hosts); host++) {
        for (int gpu = none; gpu < hardware.hosts[host].gpus(); gpu++) {
            const double capacity = memory_of(*hardware.hosts[host].group, gpu);
            const double excess = use[hardware.memory_index(host, gpu)] - capacity;
            if (excess >= 1) found.push_back({host, gpu, capacity, excess});
        }
    }
    return found;
}

int largest_user(const Problem& problem, const std::vector<NodeLayout>& layouts, const Overflow& overflow) {
    std::vector<double> bytes(layouts.size());
    const long memory = problem.hardware.memory_index(overflow.host, overflow.gpu);
    const std::vector<long> capacities = least_capacities(problem);
    for (int node = 0; node < problem.node_count(); node++)
        for (const Holding& holding : holdings_of(problem, layouts, capacities, node))
            if (holding.memory == memory) bytes[node] += holding.bytes;
    return static_cast<int>(std::ranges::max_element(bytes) - bytes.begin());
}

}  // namespace

double memory_excess(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    if (problem.hardware.smallest_memory == never || surely_fits(problem, layouts)) return 0;
    double excess = 0;
    for (const Overflow& overflow : overflows(problem, layouts, least_capacities(problem)))
        excess += overflow.excess;
    return excess;
}

std::optional<Diagnostic> memory_shortage(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    const std::vector<Overflow> found = overflows(problem, layouts, least_capacities(problem));
    if (found.empty()) return std::nullopt;
    const Overflow worst = std::ranges::max(found, {}, &Overflow::excess);
    const int node = largest_user(problem, layouts, worst);
    const std::string& name = problem.flow.nodes[node].name;
    return Diagnostic{
        .place = problem.app.origins[node].place,
        .message = fmt::format("memory is {} short on {}host {}, which has {} and would hold {}",
                               describe_bytes(worst.excess),
                               worst.gpu == none ? "" : fmt::format("GPU {} of ", worst.gpu), worst.host,
                               describe_bytes(worst.capacity), describe_bytes(worst.capacity + worst.excess)),
        .hint =
            fmt::format("'{}' holds the most there; use smaller arrays or more memory, or spread SPLIT nodes "
                        "over more hosts",
                        name),
        .node = name};
}

void require_memory(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    if (!overflows(problem, layouts, least_capacities(problem), &Holding::bare_bytes).empty())
        throw DiagnosticError(memory_shortage(problem, layouts).value());
}

std::vector<long> queue_capacities(const Problem& problem, const std::vector<NodeLayout>& layouts) {
    for (const long slack : {2, 1}) {
        std::vector<long> capacities = least_capacities(problem);
        for (std::size_t link = 0; link < capacities.size(); link++) {
            if (problem.flow.links[link].loop != none || problem.flow.links[link].constant) continue;
            capacities[link] = std::min(capacities[link] + slack, std::max(capacities[link], unbounded));
        }
        if (overflows(problem, layouts, capacities).empty()) return capacities;
    }
    return least_capacities(problem);
}

std::vector<double> peak_bytes(const Problem& problem, const std::vector<NodeLayout>& layouts,
                               const std::vector<long>& capacities) {
    return peak_of(problem, layouts, capacities, &Holding::bytes);
}

}  // namespace udop
