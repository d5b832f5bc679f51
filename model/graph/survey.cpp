#include "model/graph/survey.hpp"

#include <algorithm>
#include <ranges>

#include "model/candidates.hpp"
#include "model/graph/elaborate.hpp"

namespace udop {
namespace {

/// The port as it was before it took the rank of what feeds it.
PortDeclaration reopened(PortDeclaration port, const Udop& udop) {
    if (udop.builtin) return {.type_variable = port.type_variable, .any_shape = true};
    if (port.pack_axis == none) return port;
    port.axes = {{.extent = Expression::parse(udop.pack->name)}};
    port.pack_axis = 0;
    port.any_shape = true;
    return port;
}

NodeSurvey survey_node(const Draft& draft, int index) {
    const NodeDraft& self = draft.nodes[index];
    const Udop& udop = self.udop;
    const auto surveyed = [&](const PortDeclaration& port) {
        return PortSurvey{port.name, declared_form(reopened(port, udop), udop),
                          inferred_form(port, draft, index, draft.extents)};
    };
    NodeSurvey node{.component = self.origin.component};
    for (const PortDeclaration& port : udop.inputs)
        if (text::index_of(udop.parameters, port.name) == none) node.inputs.push_back(surveyed(port));
    for (const ParameterDeclaration& parameter : udop.parameters) {
        if (!parameter.takes_edge()) continue;
        const int input = text::index_of(udop.inputs, parameter.name);
        const PortForm form = declared_form(parameter, udop);
        node.inputs.push_back(input == none ? PortSurvey{parameter.name, form, form}
                                            : surveyed(udop.inputs[input]));
        node.inputs.back().is_optional = true;
    }
    std::ranges::transform(udop.outputs, std::back_inserter(node.outputs), surveyed);
    return node;
}

NodeSurvey survey_subgraph(const Survey& survey, const std::string& name,
                           const std::shared_ptr<const GraphDocument>& document) {
    const auto exposed = [&](const Name& outer, const PortName& inner,
                             std::vector<PortSurvey> NodeSurvey::*side) {
        PortSurvey port;
        if (const auto node = survey.nodes.find(name + '.' + inner.node); node != survey.nodes.end()) {
            const std::vector<PortSurvey>& ports = node->second.*side;
            const auto found = std::ranges::find(ports, inner.port, &PortSurvey::name);
            if (found != ports.end()) port = *found;
        }
        port.name = outer.text;
        port.is_optional = false;
        return port;
    };
    NodeSurvey node{.subgraph = document};
    for (const auto& [outer, targets] : document->inputs)
        node.inputs.push_back(exposed(outer, targets.empty() ? PortName() : targets[0], &NodeSurvey::inputs));
    for (const auto& [outer, source] : document->outputs)
        node.outputs.push_back(exposed(outer, source, &NodeSurvey::outputs));
    return node;
}

Survey survey_draft(const Draft& draft) {
    Survey survey{.library = draft.library, .includes = draft.includes};
    for (int index = 0; index < std::ssize(draft.nodes); index++)
        if (draft.nodes[index].origin.component)
            survey.nodes[draft.flow.nodes[index].name] = survey_node(draft, index);
    // Backwards, a subgraph comes after those inside it.
    for (const auto& [name, document] : std::views::reverse(draft.subgraphs))
        survey.nodes[name] = survey_subgraph(survey, name, document);
    for (const Setting& setting : draft.flow.settings)
        if (!setting.type.is_text() || !survey.values.contains(setting.name))
            survey.values[setting.name] = setting.value;
    return survey;
}

}  // namespace

Survey survey_graph(const SourcePtr& file, const LoadOptions& options, const Cluster* cluster) {
    Diagnostics diagnostics;
    Survey survey;
    if (const std::optional<GraphDocument> document = parse_graph(file, diagnostics)) {
        Draft draft = elaborate(*document, options, diagnostics);
        survey = survey_draft(draft);
        if (cluster != nullptr && !diagnostics.has_errors())
            candidate_kernels(to_application(std::move(draft), file->path), *cluster, {}, diagnostics);
    }
    survey.diagnostics = diagnostics.all();
    return survey;
}

}  // namespace udop
