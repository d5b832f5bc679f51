#include "model/planning/memory.hpp"

#include <fmt/format.h>

namespace udop {
namespace {

double bytes_at(const Problem& problem, const std::vector<Layout>& layouts, int node, const Site& site) {
    const Node& subject = problem.flow.nodes[node];
    const Layout& layout = layouts[node];
    const auto tokens = static_cast<double>(layout.pattern->is_split() ? 1 : site.workers);
    double bytes = 0;
    for (std::size_t port = 0; port < subject.outputs.size(); port++)
        bytes += tokens * problem.nodes[node].known_output_bytes[port] *
                 fraction_held(subject.outputs[port], layout, site);
    for (const int link : problem.nodes[node].links_in) {
        const Link& ends = problem.flow.links[link];
        if (ends.carry || supply_of(problem, layouts, link, site, Halos::left_out).from_other_memories() == 0)
            continue;
        bytes += (ends.constant ? 1 : tokens) * problem.links[link].known_bytes *
                 fraction_held(subject.inputs[ends.to.port], layout, site);
    }
    return bytes;
}

struct Overflow {
    int host = 0;
    int gpu = none;
    double capacity = 0;
    double excess = 0;
};

std::vector<Overflow> overflows(const Problem& problem, const std::vector<Layout>& layouts) {
    const Hardware& hardware = problem.hardware;
    const std::vector<double> use = memory_use(problem, layouts);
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
    for (int node = 0; node < problem.node_count(); node++)
        for (const Site& site : layouts[node].sites)
            if (site.host == overflow.host && site.gpu == overflow.gpu)
                bytes[node] += bytes_at(problem, layouts, node, site);
    return static_cast<int>(std::ranges::max_element(bytes) - bytes.begin());
}

}  // namespace

std::vector<double> memory_use(const Problem& problem, const std::vector<Layout>& layouts) {
    std::vector<double> use(problem.hardware.memory_count());
    for (int node = 0; node < problem.node_count(); node++)
        for (const Site& site : layouts[node].sites)
            use[problem.hardware.memory_index(site.host, site.gpu)] += bytes_at(problem, layouts, node, site);
    return use;
}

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
