#include "model/graph/elaborate.hpp"

#include "model/graph/builtin_nodes.hpp"
#include "model/graph/flatten.hpp"
#include "model/graph/kernels.hpp"
#include "model/graph/link_checks.hpp"
#include "model/graph/loops.hpp"
#include "model/graph/order.hpp"
#include "model/graph/parallel.hpp"
#include "model/graph/ports.hpp"
#include "model/graph/rates.hpp"
#include "model/graph/tiling.hpp"

namespace udop {
namespace {

/// From files and `--set` to nodes, links, loops and settings.
Draft assemble(const GraphDocument& document, const LoadOptions& options, Diagnostics& diagnostics) {
    Draft draft;
    SettingTable table(draft.flow.settings, diagnostics);
    Overrides overrides(options.assignments);
    const Evaluator evaluator{table, overrides, diagnostics};
    const InstanceTree tree = instantiate(document, evaluator, options.unsaved);
    draft.includes = tree.includes;
    draft.library = load_library(tree.includes, options.standard_folder, diagnostics);
    if (tree.is_too_large) return draft;
    flatten(draft, tree.top, draft.library, evaluator);
    overrides.report_unclaimed(diagnostics);
    return draft;
}

}  // namespace

Draft elaborate(const GraphDocument& document, const LoadOptions& options, Diagnostics& diagnostics) {
    Draft draft = assemble(document, options, diagnostics);
    order_nodes(draft, diagnostics);
    check_loop_bodies(draft, diagnostics);

    infer_types(draft);
    check_parallel(draft, diagnostics);
    draft.extents = infer_extents(draft);
    check_links(draft, draft.extents, diagnostics);
    choose_kernels(draft, draft.extents, diagnostics);
    resolve_ports(draft, draft.extents, diagnostics);
    check_untils(draft, diagnostics);
    check_written_files(draft, diagnostics);

    if (!diagnostics.has_errors()) solve_rates(draft, diagnostics);
    if (!diagnostics.has_errors()) check_tilings(draft, diagnostics);
    return draft;
}

Application to_application(Draft draft, const std::filesystem::path& graph_file) {
    Application application{.graph_file = graph_file, .flow = std::move(draft.flow)};
    for (NodeDraft& node : draft.nodes) application.origins.push_back(std::move(node.origin));
    return application;
}

std::optional<Application> load_application(const std::filesystem::path& graph_file,
                                            const LoadOptions& options, Diagnostics& diagnostics) {
    const std::optional<GraphDocument> document = read_graph(graph_file, {}, diagnostics, options.unsaved);
    if (!document) return std::nullopt;
    Draft draft = elaborate(*document, options, diagnostics);
    if (diagnostics.has_errors()) return std::nullopt;
    return to_application(std::move(draft), graph_file);
}

}  // namespace udop
