#include "model/graph/open_nodes.hpp"

#include <fmt/format.h>

#include "model/graph/inference.hpp"
#include "model/library/specialise.hpp"
#include "model/library/type_reader.hpp"

namespace udop {
namespace {

template <class Change>
void specialise(Draft& draft, int node, const std::string& how, Change change) {
    NodeDraft& self = draft.nodes[node];
    std::shared_ptr<const Component>& result = draft.specialised[{self.origin.component, how}];
    if (!result) {
        Component component = *self.origin.component;
        change(component);
        result = std::make_shared<const Component>(std::move(component));
    }
    self.origin.component = result;
    self.udop = result->udop;
}

bool fits_float(ElementType type) { return derived_type("real", type) == ElementType::float32; }

void suggest_result_type(NodeDraft& self, bool float_will_do) {
    const PortDeclaration& result = self.udop.outputs.front();
    const ElementType type = float_will_do ? ElementType::float32 : ElementType::float64;
    if (!result.type) fix_type(self, result.type_variable, type);
}

void give_rank(Draft& draft, int node, int rank, const std::vector<std::string>& scalars = {}) {
    specialise(draft, node, fmt::format("rank {} {}", rank, fmt::join(scalars, " ")),
               [&](Component& component) { give_rank(component.udop, rank, scalars); });
    const NodeDraft& self = draft.nodes[node];
    Node& flowing = draft.flow.nodes[node];
    flowing.split = self.udop.split;
    flowing.dimensions.pop_back();
    for (int axis = 0; axis < rank; axis++) {
        Dimension& dimension = flowing.dimensions.emplace_back(Dimension{self.udop.pack->dimension(axis)});
        if (axis < std::ssize(self.given_shape)) dimension.extent = self.given_shape[axis];
    }
}

}  // namespace

void give_formula(Draft& draft, int node, const Expression& formula) {
    specialise(draft, node, "formula " + formula.text(),
               [&](Component& component) { give_formula(component.udop, formula); });
}

void give_edges(Draft& draft, int node, const std::vector<std::string>& parameters) {
    specialise(draft, node, fmt::format("edges {}", fmt::join(parameters, " ")),
               [&](Component& component) { give_edges(component, parameters); });
}

void take_own_rank(Draft& draft, int node) {
    NodeDraft& self = draft.nodes[node];
    if (!self.udop.pack || (self.udop.formula && has_input(self.udop, self.udop.pack->first_dimension)))
        return;
    if (self.udop.formula && self.given_rank) suggest_result_type(self, false);
    if (self.given_rank) give_rank(draft, node, *self.given_rank);
}

bool lacks_rank(const Udop& udop) { return udop.pack && !udop.pack->rank; }

bool learn_rank(Draft& draft, PortRef input, const PortDeclaration& output) {
    const Udop& udop = draft.nodes[input.node].udop;
    const PortDeclaration& port = udop.inputs[input.port];
    if (!lacks_rank(udop) || udop.formula || port.pack_axis == none || output.any_shape) return false;
    // A rank that the UDOP cannot take then shows as an edge that does not fit.
    const auto rank = static_cast<int>(std::ssize(output.axes) - std::ssize(port.axes) + 1);
    give_rank(draft, input.node, std::clamp(rank, udop.pack->least_rank, udop.pack->most_rank));
    return true;
}

bool settle_formula(Draft& draft, int node, const std::vector<int>& links, bool in_haste) {
    NodeDraft& self = draft.nodes[node];
    if (!self.udop.formula || !lacks_rank(self.udop)) return false;
    std::vector<std::string> scalars;
    int rank = none;
    bool arrays_fit_float = true;
    bool scalars_fit_float = true;
    for (const int index : links) {
        const Link& link = draft.flow.links[index];
        const PortDeclaration& input = self.udop.inputs[link.to.port];
        if (link.carry || input.pack_axis == none) continue;
        const NodeDraft& producer = draft.nodes[link.from.node];
        const PortDeclaration& output = producer.udop.outputs[link.from.port];
        const std::optional<ElementType> type = type_of(output, producer);
        if ((!type || output.any_shape) && !in_haste) return false;
        if (output.any_shape) continue;
        if (output.axes.empty()) scalars.push_back(input.name);
        if (!type) continue;
        rank = std::max(rank, static_cast<int>(output.axes.size()));
        (output.axes.empty() ? scalars_fit_float : arrays_fit_float) &= fits_float(*type);
    }
    if (rank == none && !(in_haste && self.given_rank)) return false;
    suggest_result_type(self, rank > 0 ? arrays_fit_float : rank == 0 && scalars_fit_float);
    std::ranges::sort(scalars);
    give_rank(draft, node, self.given_rank.value_or(std::min(rank, self.udop.pack->most_rank)), scalars);
    return true;
}

}  // namespace udop
