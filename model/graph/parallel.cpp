#include "model/graph/parallel.hpp"

#include <fmt/format.h>

#include "model/graph/limits.hpp"
#include "model/graph/open_nodes.hpp"

namespace udop {
namespace {

/// Throws Error.
ParallelRequest read_parts(const Json::Array& elements, const Given& given, SettingTable& table) {
    if (elements.empty() || elements.size() > max_split_rank)
        throw Error(fmt::format("expected 1 to {} parts, one for each split dimension", max_split_rank));
    Point parts;
    for (const Json& element : elements) {
        const std::optional<long> count = table.constant_integer(given.element(element), 1);
        if (!count) return {};
        parts.push_back(*count);
    }
    return {.workers = checked_bytes(parts, 1).value_or(max_workers + 1), .parts = parts};
}

/// Throws Error.
ParallelRequest read_parallel_request(const Given& given, SettingTable& table) {
    const Json& value = given.term.value;
    if (value.kind() == Json::Kind::array) return read_parts(value.array(), given, table);
    if (value.kind() == Json::Kind::string) {
        const std::optional<std::string> text = table.constant_text(given);
        if (!text || text == "auto") return {};
        // A shell takes brackets for a pattern, so "2,2" will do. The commas of "min(n, 4)" make no list.
        const bool is_bare_list =
            text->find(',') != std::string::npos && text->find('(') == std::string::npos;
        if (text->starts_with('[') || is_bare_list) {
            Json list = Json::parse(text->starts_with('[') ? *text : '[' + *text + ']');
            for (Json& element : list.array()) element.set_span(value.span());
            return read_parts(list.array(), given, table);
        }
    }
    return {.workers = table.constant_integer(given, 1)};
}

/// Why several workers cannot take the node's tokens in turn, though it is PURE. Empty if they can.
std::string loop_obstacle(const Dataflow& flow, int node) {
    const int outermost = outermost_loop(flow, node);
    if (outermost == none) return {};
    const Loop& loop = flow.loops[outermost];
    if (loop.end_node - loop.first_node > 1)
        return fmt::format("it shares the loop of {} with other nodes", loop.name);
    return loop.every != none ? "its loop has 'every'" : "";
}

Diagnostic about_request(const Draft& draft, int node, std::string message, std::string hint) {
    Diagnostic diagnostic = draft.about_node(node, std::move(message), std::move(hint));
    if (const Place& place = draft.nodes[node].origin.parallel.place; place.file) diagnostic.place = place;
    return diagnostic;
}

void check_parts(Draft& draft, int index, Diagnostics& diagnostics) {
    NodeDraft& self = draft.nodes[index];
    std::optional<Point>& parts = self.origin.parallel.parts;
    if (!parts || parts->rank() == std::ssize(self.udop.split)) return;
    std::vector<std::string> split;
    for (const int dimension : self.udop.split) split.push_back(self.udop.dimensions[dimension]);
    if (!self.parallel_inherited)
        diagnostics.add(about_request(
            draft, index,
            fmt::format("'parallel' lists parts for {} dimension{}, but {} has {}", parts->rank(),
                        parts->rank() == 1 ? "" : "s", draft.flow.nodes[index].name,
                        split.empty() ? "no SPLIT" : fmt::format("SPLIT {}", fmt::join(split, " "))),
            "give the parts of each split dimension, or just a number of workers"));
    parts.reset();
    if (split.empty()) self.origin.parallel = {};
}

void check_copies(Draft& draft, int index, Diagnostics& diagnostics) {
    NodeDraft& self = draft.nodes[index];
    const Node& node = draft.flow.nodes[index];
    if (!node.split.empty()) return;
    const bool is_stateless = node.pure && !node.stream && !node.builtin;
    const std::string obstacle = loop_obstacle(draft.flow, index);
    self.origin.may_copy = is_stateless && obstacle.empty();
    const long workers = self.origin.parallel.workers.value_or(1);
    if (self.origin.may_copy || workers == 1) return;

    if (!self.parallel_inherited && is_stateless)
        diagnostics.add(as_warning(about_request(
            draft, index,
            fmt::format("{} runs on one worker, not {}, since {}", node.name, workers, obstacle),
            "only a node with SPLIT can use several workers there")));
    if (!self.parallel_inherited && !is_stateless)
        diagnostics.add(about_request(
            draft, index,
            fmt::format("{} cannot run on {} workers, since {} is {}", node.name, workers, self.udop.name,
                        node.builtin  ? "built in"
                        : node.stream ? "a STREAM"
                                      : "neither PURE nor SPLIT"),
            "remove 'parallel': such a node fires in order, on one worker"));
    self.origin.parallel.workers = 1;
}

}  // namespace

ParallelRequest read_parallel(const Given& given, const Evaluator& evaluator) try {
    ParallelRequest request = read_parallel_request(given, evaluator.table);
    if (request.workers > max_workers)
        throw Error(fmt::format("a node may have {} workers at most", max_workers));
    request.place = given.term.place;
    return request;
} catch (const Error& error) {
    evaluator.diagnostics.add(
        given.fault(error.what(), R"(write "auto", a number, or parts such as [2, 2, 1])"));
    return {};
}

void check_parallel(Draft& draft, Diagnostics& diagnostics) {
    long workers = 0;
    for (int node = 0; node < std::ssize(draft.nodes); node++) {
        if (!draft.nodes[node].origin.component || lacks_rank(draft.nodes[node].udop)) continue;
        check_parts(draft, node, diagnostics);
        check_copies(draft, node, diagnostics);
        if (workers > max_workers) continue;
        workers += draft.nodes[node].origin.parallel.workers.value_or(0);
        if (workers > max_workers)
            diagnostics.add(about_request(
                draft, node, fmt::format("a graph's nodes may ask for {} workers in all", max_workers),
                "lower 'parallel', or leave it to the plan"));
    }
}

}  // namespace udop
