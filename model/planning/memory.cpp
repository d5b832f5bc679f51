#include "model/planning/memory.hpp"

#include <fmt/format.h>

namespace udop {
namespace {

/// Some bytes in one memory, from when a node starts until the node before `until` has ended.
struct Holding {
    long memory = 0;
    double bytes = 0;
    int until = 0;
};

int end_of_use(const Problem& problem, PortRef output) {
    int end = problem.nodes[output.node].end_of_gang;
    for (const int link : problem.nodes[output.node].links_out)
        if (const Link& ends = problem.flow.links[link]; ends.from == output)
            end = std::max(end, problem.nodes[ends.to.node].end_of_gang);
    return end;
}

/// Calls `visit` with each of the node's outputs, and each input that it must copy, at each of its sites.
template <class Visitor>
void for_each_holding(const Problem& problem, const std::vector<Layout>& layouts, int node,
                      const Visitor& visit) {
    const Node& subject = problem.flow.nodes[node];
    const NodeFacts& facts = problem.nodes[node];
    const Layout& layout = layouts[node];
    for (const Site& site : layout.sites) {
        const long memory = problem.hardware.memory_index(site.host, site.gpu);
        const auto tokens = static_cast<double>(layout.pattern->is_split() ? 1 : site.workers);
        for (int port = 0; port < std::ssize(subject.outputs); port++) {
            const double bytes =
                facts.known_output_bytes[port] * fraction_held(subject.outputs[port], layout, site);
            visit(Holding{memory, tokens * bytes, end_of_use(problem, {node, port})});
        }
        for (const int link : facts.links_in) {
            const Link& ends = problem.flow.links[link];
            if (ends.carry ||
                supply_of(problem, layouts, link, site, Halos::left_out).from_other_memories() == 0)
                continue;
            const double bytes =
                problem.links[link].known_bytes * fraction_held(subject.inputs[ends.to.port], layout, site);
            visit(Holding{memory, (ends.constant ? 1 : tokens) * bytes, facts.end_of_gang});
        }
    }
}

/// The most bytes in each memory. In a stream all nodes hold their tokens at once, but a single token's arrays
/// are freed after their last use.
std::vector<double> peak_use(const Problem& problem, const std::vector<Layout>& layouts) {
    const bool single_token = problem.most_firings <= 1;
    std::vector<double> use(problem.hardware.memory_count());
    std::vector<double> peak = use;
    std::vector<std::vector<Holding>> freed_before(layouts.size() + 1);
    for (int node = 0; node < problem.node_count(); node++) {
        for (const Holding& holding : freed_before[node]) use[holding.memory] -= holding.bytes;
        for_each_holding(problem, layouts, node, [&](const Holding& holding) {
            peak[holding.memory] = std::max(peak[holding.memory], use[holding.memory] += holding.bytes);
            if (single_token) freed_before[holding.until].push_back(holding);
        });
    }
    return peak;
}

struct Overflow {
    int host = 0;
    int gpu = none;
    double capacity = 0;
    double excess = 0;
};

std::vector<Overflow> overflows(const Problem& problem, const std::vector<Layout>& layouts) {
    const Hardware& hardware = problem.hardware;
    const std::vector<double> use = peak_use(problem, layouts);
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

int largest_user(const Problem& problem, const std::vector<Layout>& layouts, const Overflow& overflow) {
    std::vector<double> bytes(layouts.size());
    const long memory = problem.hardware.memory_index(overflow.host, overflow.gpu);
    for (int node = 0; node < problem.node_count(); node++)
        for_each_holding(problem, layouts, node, [&](const Holding& holding) {
            if (holding.memory == memory) bytes[node] += holding.bytes;
        });
    return static_cast<int>(std::ranges::max_element(bytes) - bytes.begin());
}

}  // namespace

double memory_excess(const Problem& problem, const std::vector<Layout>& layouts) {
    double excess = 0;
    for (const Overflow& overflow : overflows(problem, layouts)) excess += overflow.excess;
    return excess;
}

void require_memory(const Problem& problem, const std::vector<Layout>& layouts) {
    const std::vector<Overflow> found = overflows(problem, layouts);
    if (found.empty()) return;
    const Overflow worst = std::ranges::max(found, {}, &Overflow::excess);
    const int node = largest_user(problem, layouts, worst);
    const std::string& name = problem.flow.nodes[node].name;
    throw DiagnosticError(
        {.place = problem.app.origins[node].place,
         .message = fmt::format(
             "memory is {} short on {}host {}, which has {} and would hold {}", describe_bytes(worst.excess),
             worst.gpu == none ? "" : fmt::format("GPU {} of ", worst.gpu), worst.host,
             describe_bytes(worst.capacity), describe_bytes(worst.capacity + worst.excess)),
         .hint = fmt::format(
             "'{}' holds the most there; use smaller arrays or more memory, or spread SPLIT nodes "
             "over more hosts",
             name),
         .node = name});
}

}  // namespace udop
