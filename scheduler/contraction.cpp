#include "scheduler/contraction.hpp"

#include <map>
#include <set>

#include "model/planning/tiles.hpp"

namespace udop {
namespace {

/// Stands for each extent of a joined node that is fixed only at run time.
constexpr const char* open_dimension = "run_time_extent";

/// The port without its node's names for its extents.
Port detached(Port port, const Node& node) {
    const std::vector<long> extents = fixed_extents(node);
    for (Axis& axis : port.axes) {
        const std::optional<Value> extent = evaluate_over(axis.extent, node, extents);
        axis.extent = extent ? Expression(as_integer(*extent)) : Expression::parse(open_dimension);
    }
    port.border = none;
    return port;
}

class Contractor {
public:
    Contractor(const Application& app, const std::vector<Fusable>& ranges) : app_(app), ranges_(ranges) {
        int joined = 0;
        for (const Fusable& range : ranges) {
            while (std::ssize(new_node_) < range.first_node) new_node_.push_back(joined++);
            new_node_.resize(range.end_node, joined++);
        }
        while (new_node_.size() < flow_.nodes.size()) new_node_.push_back(joined++);
        for (const Link& link : flow_.links) {
            (is_inner(link) ? read_inside_ : read_outside_).insert(link.from);
            if (!is_inner(link)) fed_from_outside_.insert(link.to);
        }
        for (const Loop& loop : flow_.loops)
            for (const LoopVariable& variable : loop.variables)
                if (variable.setting == none)
                    (variable.is_input ? fed_from_outside_ : read_outside_).insert(variable.port);
    }

    Application run() {
        auto range = ranges_.begin();
        for (int node = 0; node < std::ssize(flow_.nodes);) {
            result_.origins.push_back(app_.origins[node]);
            if (range != ranges_.end() && range->first_node == node) {
                add_joined(*range);
                node = range++->end_node;
            } else {
                result_.flow.nodes.push_back(flow_.nodes[node++]);
            }
        }
        for (Link link : flow_.links) {
            if (is_inner(link)) continue;
            link.from = moved(link.from, new_outputs_);
            link.to = moved(link.to, new_inputs_);
            result_.flow.links.push_back(link);
        }
        for (const Loop& loop : flow_.loops) add_loop(loop);
        return std::move(result_);
    }

private:
    using Ports = std::map<PortRef, int>;

    [[nodiscard]] bool is_inner(const Link& link) const {
        return link.from.node < link.to.node && new_node_[link.from.node] == new_node_[link.to.node] &&
               !link.carry && link.loop == flow_.nodes[link.to.node].loop;
    }

    [[nodiscard]] PortRef moved(PortRef end, const Ports& ports) const {
        const auto found = ports.find(end);
        return {new_node_[end.node], found == ports.end() ? end.port : found->second};
    }

    void add_joined(const Fusable& range) {
        const Node& first = flow_.nodes[range.first_node];
        Node& joined = result_.flow.nodes.emplace_back(Node{.name = first.name,
                                                            .dimensions = first.dimensions,
                                                            .parameters = first.parameters,
                                                            .split = first.split,
                                                            .pure = true,
                                                            .loop = first.loop});
        joined.dimensions.push_back({open_dimension});
        for (int index = range.first_node; index < range.end_node; index++) {
            add_ports(range, index, joined);
            if (const auto& workers = app_.origins[index].parallel.workers)
                result_.origins.back().parallel.workers = workers;
        }
    }

    void add_ports(const Fusable& range, int index, Node& joined) {
        const Node& node = flow_.nodes[index];
        for (int port = 0; port < std::ssize(node.inputs); port++) {
            if (!fed_from_outside_.contains({index, port})) continue;
            new_inputs_[{index, port}] = static_cast<int>(joined.inputs.size());
            for (Axis& axis : joined.inputs.emplace_back(detached(node.inputs[port], node)).axes)
                if (axis.split_axis != none)
                    axis.halo +=
                        pass_margin(flow_, {range.first_node, range.end_node}, index, axis.split_axis);
        }
        for (int port = 0; port < std::ssize(node.outputs); port++) {
            if (read_inside_.contains({index, port}) && !read_outside_.contains({index, port})) continue;
            new_outputs_[{index, port}] = static_cast<int>(joined.outputs.size());
            joined.outputs.push_back(detached(node.outputs[port], node));
        }
    }

    void add_loop(Loop loop) {
        loop.end_node = new_node_[loop.end_node - 1] + 1;
        loop.first_node = new_node_[loop.first_node];
        for (LoopVariable& variable : loop.variables)
            if (variable.setting == none)
                variable.port = moved(variable.port, variable.is_input ? new_inputs_ : new_outputs_);
        result_.flow.loops.push_back(std::move(loop));
    }

    const Application& app_;
    const Dataflow& flow_ = app_.flow;
    const std::vector<Fusable>& ranges_;
    Application result_{.graph_file = app_.graph_file, .flow = {.settings = flow_.settings}};
    std::vector<int> new_node_;
    std::set<PortRef> read_inside_, read_outside_, fed_from_outside_;
    Ports new_inputs_, new_outputs_;  ///< Only those of joined nodes.
};

}  // namespace

Application contracted(const Application& app, const std::vector<Fusable>& ranges) {
    return Contractor(app, ranges).run();
}

}  // namespace udop
