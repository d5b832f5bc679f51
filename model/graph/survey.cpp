#include "model/graph/survey.hpp"

#include <algorithm>
#include <ranges>

#include "model/candidates.hpp"
#include "model/graph/elaborate.hpp"

namespace udop {
namespace {

NodeSurvey survey_node(const Draft& draft, int index) {
    const NodeDraft& self = draft.nodes[index];
    const Udop& declared = self.origin.component->udop;
    const auto survey_ports = [&](const std::vector<PortDeclaration>& ports) {
        std::vector<PortSurvey> surveyed;
        for (const PortDeclaration& port : ports) {
            // A built-in node's ports have by now taken the rank of what feeds them.
            const PortDeclaration open{.type_variable = port.type_variable, .any_shape = true};
            surveyed.push_back({port.name, declared_form(declared.builtin ? open : port, declared),
                                inferred_form(port, draft, index, draft.extents)});
        }
        return surveyed;
    };
    return {.component = self.origin.component,
            .inputs = survey_ports(self.udop.inputs),
            .outputs = survey_ports(self.udop.outputs)};
}

NodeSurvey survey_subgraph(const Survey& survey, const std::string& name,
                           const std::shared_ptr<const GraphDocument>& document) {
    const auto exposed = [&](const Name& outer, const Endpoint& inner,
                             std::vector<PortSurvey> NodeSurvey::*side) {
        PortSurvey port;
        if (const auto node = survey.nodes.find(name + '.' + inner.node); node != survey.nodes.end()) {
            const std::vector<PortSurvey>& ports = node->second.*side;
            const auto found = std::ranges::find(ports, inner.port, &PortSurvey::name);
            if (found != ports.end()) port = *found;
        }
        port.name = outer.text;
        return port;
    };
    NodeSurvey node{.subgraph = document};
    for (const auto& [outer, targets] : document->inputs)
        node.inputs.push_back(exposed(outer, targets.empty() ? Endpoint() : targets[0], &NodeSurvey::inputs));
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
