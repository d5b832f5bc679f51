#include "editor/document/culprits.hpp"

#include <algorithm>
#include <set>

#include "editor/document/json_access.hpp"

namespace udop::editor {
namespace {

bool is_outdated(const SourceFile& file, const UnsavedFiles& unsaved) try {
    const auto edited = unsaved.find(file_identity(file.path));
    return file.text != (edited != unsaved.end() ? edited->second : read_source(file.path)->text);
} catch (const Error&) {
    return false;
}

/// By the last kernel that starts before the place.
std::string node_using(const Place& place, const Survey& survey) {
    const std::filesystem::path file = file_identity(place.file->path);
    std::set<const Component*> seen;
    std::pair<std::size_t, std::string> nearest;
    for (const auto& [name, node] : survey.nodes) {
        if (!node.component || !seen.insert(node.component.get()).second) continue;
        for (const Kernel& kernel : node.component->kernels)
            if (kernel.place.span.offset <= place.span.offset &&
                file_identity(kernel.place.file->path) == file)
                nearest = std::max(nearest, {kernel.place.span.offset, name});
    }
    return nearest.second;
}

}  // namespace

Culprits::Culprits(const Json& graph, Scope scope) : scope_(std::move(scope)) {
    const auto add = [&](const Span& first, const Span& last, Culprit culprit) {
        stretches_[first.offset] = {last.offset + last.length, std::move(culprit)};
    };
    for (const Json::Member& node : members(get(graph, "nodes")))
        add(node.key_span, node.value.span(), {node.key});
    for (const Json::Member& input : members(get(graph, "inputs")))
        add(input.key_span, input.key_span, {std::string(inlet)});
    for (const auto& [ends, value] : wires_of(graph)) add(value->span(), value->span(), {.wire = ends});
}

Culprit Culprits::of(const Diagnostic& diagnostic) const {
    if (!diagnostic.node.empty() && !diagnostic.node.starts_with(scope_.prefix)) return {};
    if (const SourceFile* file = diagnostic.place.file.get()) {
        if (!is_own_file_.contains(file)) is_own_file_[file] = file_identity(file->path) == scope_.file;
        auto stretch = stretches_.upper_bound(diagnostic.place.span.offset);
        if (is_own_file_[file] && stretch != stretches_.begin()) {
            --stretch;
            if (diagnostic.place.span.offset < stretch->second.end) return stretch->second.culprit;
        }
    }
    if (diagnostic.node.empty()) return {};
    const std::string inner = diagnostic.node.substr(scope_.prefix.size());
    return {inner.substr(0, inner.find('.'))};
}

std::optional<Scope> scope_of(const Diagnostic& diagnostic, const std::filesystem::path& root,
                              const Survey& survey) {
    if (!diagnostic.place.file) return std::nullopt;
    const std::filesystem::path file = file_identity(diagnostic.place.file->path);
    if (file == root) return Scope{root};
    std::optional<Scope> scope;
    for (const auto& [name, node] : survey.nodes) {
        if (!node.subgraph || file_identity(node.subgraph->file->path) != file) continue;
        if (!scope || diagnostic.node.starts_with(name + '.')) scope = {file, name + '.'};
    }
    return scope;
}

void add_run_problems(Survey& survey, const std::vector<Diagnostic>& problems, const UnsavedFiles& unsaved) {
    const std::vector<Diagnostic> known = survey.diagnostics;
    for (Diagnostic problem : problems) {
        if (std::ranges::count(known, problem.message, &Diagnostic::message) > 0) continue;
        if (problem.place.file && is_outdated(*problem.place.file, unsaved)) continue;
        if (problem.place.file && problem.node.empty()) problem.node = node_using(problem.place, survey);
        survey.diagnostics.push_back(std::move(problem));
    }
}

}  // namespace udop::editor
