#include "model/graph/link_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/port_form.hpp"

namespace udop {
namespace {

/// One end of a link.
struct Array : PortForm {
    const NodeDraft& node;
    const PortDeclaration& port;
    std::optional<ElementType> type;
};

class LinkChecker {
public:
    LinkChecker(Draft& draft, const Extents& extents, Diagnostics& diagnostics)
        : draft_(draft), extents_(extents), diagnostics_(diagnostics), into_(links_into(draft.flow)) {}

    void check(int index) {
        const Link& link = draft_.flow.links[index];
        const Array given = output(link);
        const Array taken = input(link);
        if (!given.type || given.port.any_shape) return;
        if (const std::optional<std::string> hint = mismatch(link, given, taken))
            diagnostics_.add(draft_.about_link(
                index,
                fmt::format("{} carries {}, but {} takes {}", link.carry ? "the loop" : "edge",
                            describe(given), draft_.input_name(link.to), describe(taken)),
                *hint));
        else if (link.delay > 0)
            check_delay(index, taken);
    }

private:
    [[nodiscard]] Array array_at(int node, const PortDeclaration& port) const {
        return {inferred_form(port, draft_, node, extents_), draft_.nodes[node], port,
                type_of(port, draft_.nodes[node])};
    }
    [[nodiscard]] Array output(const Link& link) const {
        return array_at(link.from.node, draft_.nodes[link.from.node].udop.outputs[link.from.port]);
    }
    [[nodiscard]] Array input(const Link& link) const {
        return array_at(link.to.node, draft_.nodes[link.to.node].udop.inputs[link.to.port]);
    }

    /// Nothing if the arrays agree, else a hint.
    [[nodiscard]] std::optional<std::string> mismatch(const Link& link, const Array& given,
                                                      const Array& taken) const {
        const std::optional<Misfit> misfit = find_misfit(given, taken);
        if (!misfit) return std::nullopt;
        const std::string producer = draft_.output_name(link.from);
        if (misfit->kind == Misfit::Kind::type)
            return fmt::format("{} gives {}, and an edge never converts; put a node that does between them",
                               producer, to_string(*given.type));
        if (misfit->kind == Misfit::Kind::rank)
            return fmt::format("{} has rank {}, and {} rank {}", producer, given.shape.size(),
                               draft_.input_name(link.to), taken.shape.size());
        return explain(taken.port.axes[misfit->axis].extent, link.to.node);
    }

    /// Where the dimensions in an expression got their extents.
    [[nodiscard]] std::string explain(const Expression& extent, int node) const {
        const Udop& udop = draft_.nodes[node].udop;
        std::vector<std::string> causes;
        for (int dimension = 0; dimension < std::ssize(udop.dimensions); dimension++) {
            const std::string& name = udop.dimensions[dimension];
            if (std::ranges::count(extent.names(), name) > 0)
                causes.push_back(fmt::format("{} is {}, from {}", name, extents_[node][dimension],
                                             source_of(node, dimension)));
        }
        if (!extent.as_name())
            causes.insert(causes.begin(), fmt::format("{} declares [{}]", udop.name, extent.text()));
        return fmt::format("{}", fmt::join(causes, "; "));
    }

    [[nodiscard]] std::string source_of(int node, int dimension) const {
        const NodeDraft& self = draft_.nodes[node];
        if (!self.given.contains(self.udop.dimensions[dimension]))
            for (const int index : into_[node]) {
                const Link& link = draft_.flow.links[index];
                const std::vector<long> shape = output(link).shape;
                const std::vector<AxisDeclaration>& axes = self.udop.inputs[link.to.port].axes;
                for (std::size_t axis = 0; axis < std::min(axes.size(), shape.size()); axis++)
                    if (carried_dimension(axes[axis], self.udop) == dimension &&
                        shape[axis] == extents_[node][dimension])
                        return "the edge to " + draft_.input_name(link.to);
            }
        return "the params of " + draft_.flow.nodes[node].name;
    }

    /// Whether each firing of the node has a real token that carries the dimension.
    [[nodiscard]] bool arrives(int node, const std::string& dimension) const {
        if (draft_.flow.nodes[node].builtin == Builtin::merge) return false;
        return std::ranges::any_of(into_[node], [&](int index) {
            const Link& link = draft_.flow.links[index];
            return !link.carry && link.delay == 0 &&
                   carries(draft_.nodes[node].udop.inputs[link.to.port], dimension);
        });
    }

    void check_delay(int index, const Array& taken) {
        const Link& link = draft_.flow.links[index];
        const std::string name = draft_.input_name(link.to);
        const std::vector<std::string>& dimensions = taken.node.udop.dimensions;
        for (std::size_t i = 0; i < dimensions.size(); i++) {
            const auto uses = [&](const auto& axis) {
                return std::ranges::count(axis.extent.names(), dimensions[i]) > 0;
            };
            if (extents_[link.to.node][i] == open_extent && std::ranges::any_of(taken.port.axes, uses) &&
                !arrives(link.to.node, dimensions[i]))
                diagnostics_.add(draft_.about_link(
                    index, fmt::format("the initial tokens of the delay at {} have no known shape", name),
                    fmt::format("{} differs from token to token; it must follow from another input or the "
                                "node's params",
                                dimensions[i])));
        }
        if (link.initial == none) return;
        try {
            Setting& initial = draft_.flow.settings[link.initial];
            initial.type = {ParameterType::Kind::number, *taken.type};
            initial.value = convert(initial.value, initial.type);
        } catch (const Error& error) {
            Diagnostic diagnostic =
                draft_.about_link(index, fmt::format("bad 'initial' for {}: {}", name, error.what()));
            diagnostic.place = draft_.links[index].initial;
            diagnostics_.add(diagnostic);
        }
    }

    Draft& draft_;
    const Extents& extents_;
    Diagnostics& diagnostics_;
    std::vector<std::vector<int>> into_;
};

}  // namespace

void check_links(Draft& draft, const Extents& extents, Diagnostics& diagnostics) {
    LinkChecker checker(draft, extents, diagnostics);
    for (int link = 0; link < std::ssize(draft.flow.links); link++) checker.check(link);
}

}  // namespace udop
