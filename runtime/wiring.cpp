#include "runtime/wiring.hpp"

#include "runtime/local_stage.hpp"

namespace udop {
namespace {

/// For each node, whether it or any that leads to it may write a label.
std::vector<bool> labelled_nodes(const Layout& layout) {
    const Dataflow& flow = layout.flow();
    std::vector<bool> labelled(flow.nodes.size());
    std::vector<int> pending;
    for (int node = 0; node < std::ssize(flow.nodes); node++)
        if (writes_label(flow.nodes[node], layout.program().stages[node])) pending.push_back(node);
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        if (labelled[node]) continue;
        labelled[node] = true;
        for (const int link : layout.links_from(node)) pending.push_back(flow.links[link].to.node);
    }
    return labelled;
}

}  // namespace

Wiring::Wiring(const Site& site, const std::vector<StraightRun>& runs)
    : site_(site), run_of_node_(site.flow().nodes.size(), none), ends_(site.flow().links.size()) {
    for (int run = 0; run < std::ssize(runs); run++)
        for (const int node : runs[run].nodes) run_of_node_[node] = run;

    const std::vector<bool> labelled = labelled_nodes(site.layout);
    for (int index = 0; index < std::ssize(ends_); index++) {
        const Link& link = site.flow().links[index];
        Doorbell* const producer = bell_of(link.from.node);
        Doorbell* const consumer = bell_of(link.to.node);
        if ((producer == nullptr && consumer == nullptr) || (is_inner(index) && link.delay == 0)) continue;
        if (is_belt(index)) {
            ends_[index] = make_belt_ends(site, index, labelled[link.from.node], producer, consumer);
            continue;
        }
        if (producer != nullptr) ends_[index].exit = make_pipe_exit(site, index, *producer);
        if (consumer != nullptr) ends_[index].entrance = make_pipe_entrance(site, index, *consumer);
    }
}

bool Wiring::is_belt(int link) const {
    const Link& ends = site_.flow().links[link];
    return run_of_node_[ends.from.node] != none && run_of_node_[ends.to.node] != none &&
           suits_a_ring(site_.flow(), ends);
}

bool Wiring::is_inner(int link) const {
    const Link& ends = site_.flow().links[link];
    return is_belt(link) && !ends.constant && run_of_node_[ends.from.node] == run_of_node_[ends.to.node];
}

bool Wiring::joins_threads(int link) const {
    const Link& ends = site_.flow().links[link];
    const Worker& producer = site_.program().stages[ends.from.node].workers.front();
    const Worker& consumer = site_.program().stages[ends.to.node].workers.front();
    return is_belt(link) && producer.host == consumer.host && producer.core != consumer.core;
}

Doorbell* Wiring::bell_of(int node) {
    const Worker& worker = site_.program().stages[node].workers.front();
    return run_of_node_[node] != none && worker.host == site_.host ? &bell(worker.core) : nullptr;
}

}  // namespace udop
