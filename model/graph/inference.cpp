#include "model/graph/inference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/digraph.hpp"
#include "model/graph/builtin_nodes.hpp"
#include "model/graph/open_nodes.hpp"
#include "model/library/type_reader.hpp"

namespace udop {
namespace {

/// Visits links, and again whenever a visit has taught their producer something. The consumers' order is
/// the nodes', so a graph without feedback takes one sweep, and a carry speaks after the edge beside it.
class Propagator {
public:
    /// `teach_consumer` gives whether the link's consumer learnt something.
    Propagator(const Dataflow& flow, std::function<bool(const Link&)> teach_consumer)
        : flow_(flow), teach_consumer_(std::move(teach_consumer)), graph_(flow.nodes.size()) {
        for (const Link& link : flow.links) graph_.add({link.from.node, link.to.node});
    }

    void visit_all() {
        for (const std::vector<int>& links : graph_.arcs_into) enqueue(links);
        run();
    }

    /// For a node that has learnt something in another way.
    void visit_around(int node) {
        enqueue(graph_.arcs_into[node]);
        enqueue(graph_.arcs_out_of[node]);
        run();
    }

private:
    void enqueue(const std::vector<int>& links) {
        for (const int index : links) {
            const Link& link = flow_.links[index];
            pending_.emplace(link.to.node, link.carry || link.delay > 0, link.to.port, index);
        }
    }

    void run() {
        while (!pending_.empty()) {
            const Link& link = flow_.links[std::get<3>(pending_.extract(pending_.begin()).value())];
            if (teach_consumer_(link)) enqueue(graph_.arcs_out_of[link.to.node]);
        }
    }

    const Dataflow& flow_;
    std::function<bool(const Link&)> teach_consumer_;
    Digraph graph_;
    std::set<std::tuple<int, bool, int, int>> pending_;  ///< Each link, after what ranks it.
};

/// Within one attempt an extent only moves from unknown to open to a number, so the attempt ends. Where it
/// took a number for a dimension that turns out to vary, the next attempt holds that dimension open.
class ExtentSolver {
public:
    explicit ExtentSolver(const Draft& draft) : draft_(draft) {}

    Extents run() {
        do attempt();
        while (find_varying());
        return std::move(extents_);
    }

private:
    void attempt() {
        extents_.assign(draft_.nodes.size(), {});
        for (int node = 0; node < std::ssize(draft_.nodes); node++)
            for (int dimension = 0; dimension < std::ssize(draft_.flow.nodes[node].dimensions); dimension++)
                extents_[node].push_back(first_extent(node, dimension));
        propagator_.visit_all();
        take_defaults();
    }

    [[nodiscard]] std::optional<long> default_extent(int node, int dimension) const {
        const Udop& udop = draft_.nodes[node].udop;
        const auto parameter =
            std::ranges::find(udop.parameters, udop.dimensions[dimension], &ParameterDeclaration::name);
        if (parameter == udop.parameters.end() || !parameter->default_value) return std::nullopt;
        const long extent = as_integer(*parameter->default_value);
        return extent < 0 ? std::nullopt : std::optional(extent);
    }

    [[nodiscard]] long first_extent(int node, int dimension) const {
        const NodeDraft& self = draft_.nodes[node];
        const auto& [name, given] = draft_.flow.nodes[node].dimensions[dimension];
        if (given || self.given.contains(name)) return given.value_or(unknown_extent);
        if (has_input(self.udop, dimension)) return unknown_extent;
        return default_extent(node, dimension).value_or(open_extent);
    }

    /// A default gives way to an input, so it counts only once no input can give a number.
    void take_defaults() {
        for (int node = 0; node < std::ssize(extents_); node++)
            for (int dimension = 0; dimension < std::ssize(extents_[node]); dimension++) {
                long& extent = extents_[node][dimension];
                if (extent >= 0) continue;
                extent = default_extent(node, dimension).value_or(extent);
                if (extent >= 0) propagator_.visit_around(node);
            }
    }

    /// Calls `visit(dimension, extent)` for each dimension that the link's input carries.
    template <class Visitor>
    void for_each_carried(const Link& link, Visitor visit) const {
        const Udop& consumer = draft_.nodes[link.to.node].udop;
        const std::vector<AxisDeclaration>& axes = consumer.inputs[link.to.port].axes;
        const PortDeclaration& output = draft_.nodes[link.from.node].udop.outputs[link.from.port];
        const std::vector<long> shape = shape_of(output, draft_, link.from.node, extents_);
        if (shape.size() != axes.size() || output.any_shape || consumer.inputs[link.to.port].any_shape)
            return;
        for (std::size_t axis = 0; axis < axes.size(); axis++)
            if (const int dimension = carried_dimension(axes[axis], consumer); dimension != none)
                visit(dimension, shape[axis]);
    }

    bool teach_consumer(const Link& link) {
        bool learnt = false;
        for_each_carried(link, [&](int dimension, long offered) {
            if (varying_.contains({link.to.node, dimension})) offered = std::min(offered, open_extent);
            long& extent = extents_[link.to.node][dimension];
            if (extent >= 0 || offered <= extent) return;
            extent = offered;
            learnt = true;
        });
        return learnt;
    }

    /// A Merge of unlike shapes varies, and so does an input that is carried an open extent.
    /// A dimension that is also a parameter cannot.
    bool find_varying() {
        const std::size_t known = varying_.size();
        for (const Link& link : draft_.flow.links) {
            const Node& consumer = draft_.flow.nodes[link.to.node];
            const bool merges = consumer.builtin == Builtin::merge;
            if (!merges && !link.carry) continue;
            for_each_carried(link, [&](int dimension, long offered) {
                if (draft_.setting_of(link.to.node, consumer.dimensions[dimension].name) != none) return;
                const long extent = extents_[link.to.node][dimension];
                if (extent >= 0 && (offered == open_extent || (merges && offered >= 0 && offered != extent)))
                    varying_.insert({link.to.node, dimension});
            });
        }
        return varying_.size() > known;
    }

    const Draft& draft_;
    Extents extents_;
    std::set<std::pair<int, int>> varying_;  ///< Node and dimension.
    Propagator propagator_{draft_.flow, [this](const Link& link) { return teach_consumer(link); }};
};

bool learn_type(NodeDraft& consumer, int input, std::optional<ElementType> type) {
    const auto variable = std::ranges::find(consumer.udop.types, consumer.udop.inputs[input].type_variable,
                                            &TypeVariable::name);
    if (!type || variable == consumer.udop.types.end() || variable->derivation ||
        std::ranges::count(variable->choices, *type) == 0)
        return false;
    return fix_type(consumer, variable->name, *type);
}

}  // namespace

void infer_types(Draft& draft) {
    const std::vector<std::vector<int>> into = links_into(draft.flow);
    const auto teach = [&](const Link& link) {
        const NodeDraft& producer = draft.nodes[link.from.node];
        NodeDraft& consumer = draft.nodes[link.to.node];
        const PortDeclaration output = producer.udop.outputs[link.from.port];  // A node may feed itself.
        bool learnt = lacks_axes(consumer.udop) && !output.any_shape;
        if (learnt) give_axes(draft, link.to.node, static_cast<int>(output.axes.size()));
        learnt |= learn_rank(draft, link.to, output);
        learnt |= learn_type(consumer, link.to.port, type_of(output, producer));
        return settle_formula(draft, link.to.node, into[link.to.node], false) || learnt;
    };
    Propagator propagator(draft.flow, teach);
    propagator.visit_all();
    for (int node = 0; node < std::ssize(draft.nodes); node++)
        if (settle_formula(draft, node, into[node], true)) propagator.visit_around(node);
}

bool fix_type(NodeDraft& node, const std::string& variable, ElementType type) {
    if (!node.origin.types.emplace(variable, type).second) return false;
    for (const TypeVariable& other : node.udop.types)
        if (other.derivation && other.derivation->source == variable)
            fix_type(node, other.name, derived_type(other.derivation->rule, type));
    return true;
}

Extents infer_extents(const Draft& draft) { return ExtentSolver(draft).run(); }

std::optional<ElementType> type_of(const PortDeclaration& port, const NodeDraft& node) {
    const auto found = node.origin.types.find(port.type_variable);
    return found == node.origin.types.end() ? port.type : found->second;
}

int carried_dimension(const AxisDeclaration& axis, const Udop& udop) {
    const std::optional<std::string_view> name = axis.extent.as_name();
    return name ? text::index_of(udop.dimensions, *name) : none;
}

bool carries(const PortDeclaration& port, std::string_view dimension) {
    return std::ranges::any_of(port.axes,
                               [&](const auto& axis) { return axis.extent.as_name() == dimension; });
}

bool has_input(const Udop& udop, int dimension) {
    return std::ranges::any_of(udop.inputs,
                               [&](const auto& input) { return carries(input, udop.dimensions[dimension]); });
}

Expression over_dimensions(const Expression& expression, const Draft& draft, int node) {
    return expression.substitute([&](std::string_view name) {
        return text::index_of(draft.nodes[node].udop.dimensions, name) == none ? draft.value_of(node, name)
                                                                               : std::nullopt;
    });
}

long extent_of(const Expression& expression, const Draft& draft, int node, const Extents& extents) {
    const Lookup lookup = [&](std::string_view name) {
        const int dimension = text::index_of(draft.nodes[node].udop.dimensions, name);
        return dimension == none ? draft.value_of(node, name) : extents[node][dimension];
    };
    long vaguest = 0;
    for (const std::string& name : expression.names()) {
        const int dimension = text::index_of(draft.nodes[node].udop.dimensions, name);
        if (dimension != none) vaguest = std::min(vaguest, extents[node][dimension]);
        if (!lookup(name)) vaguest = unknown_extent;
    }
    if (vaguest < 0) return vaguest;
    const long extent = as_integer(expression.evaluate(lookup));
    if (extent < 0) throw Error(fmt::format("it is {}, which is negative", extent));
    return extent;
}

std::vector<long> shape_of(const PortDeclaration& port, const Draft& draft, int node,
                           const Extents& extents) {
    std::vector<long> shape;
    for (const AxisDeclaration& axis : port.axes) {
        try {
            shape.push_back(extent_of(axis.extent, draft, node, extents));
        } catch (const Error&) {
            shape.push_back(unknown_extent);  // Reported when the port is resolved.
        }
    }
    return shape;
}

std::vector<std::vector<int>> links_into(const Dataflow& flow) {
    std::vector<std::vector<int>> links(flow.nodes.size());
    for (int link = 0; link < std::ssize(flow.links); link++) links[flow.links[link].to.node].push_back(link);
    return links;
}

}  // namespace udop
