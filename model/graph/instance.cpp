#include "model/graph/instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace udop {
namespace {

namespace fs = std::filesystem;
using DocumentPtr = std::shared_ptr<const GraphDocument>;

/// The node that uses a subgraph. The top graph has none.
struct Caller {
    std::string name;
    const NodeEntry* entry = nullptr;
    ScopeId scope = 0;
};

class Instantiator : Evaluator {
public:
    Instantiator(const Evaluator& evaluator, const UnsavedFiles& unsaved)
        : Evaluator(evaluator), unsaved_(unsaved) {}

    InstanceTree run(const GraphDocument& top) {
        Instance instance = enter(std::make_shared<const GraphDocument>(top), {});
        if (nodes_ > max_nodes) std::ranges::fill(instance.subgraphs, Instance{});
        return {std::move(instance), std::move(includes_)};
    }

private:
    Instance enter(const DocumentPtr& document, const Caller& caller) {
        Instance instance{.document = document, .prefix = caller.entry != nullptr ? caller.name + '.' : ""};
        instance.scope = table.open_scope(document->file->path, parameters(*document, caller));
        for (const Term& include : document->includes)
            if (auto path = locate({.name = "include", .term = include, .scope = instance.scope}))
                add_include({std::move(*path), include.place});
        open_files_.push_back(file_identity(document->file->path));
        for (const NodeEntry& entry : document->nodes)
            instance.subgraphs.push_back(
                subgraph({instance.prefix + entry.name.text, &entry, instance.scope}));
        open_files_.pop_back();
        return instance;
    }

    void add_include(Include include) {
        if (std::ranges::find(includes_, include.path, &Include::path) == includes_.end())
            includes_.push_back(std::move(include));
    }

    /// A plain name keeps the spelling of the file that holds it, which is shorter in messages.
    std::optional<fs::path> locate(const Given& given) {
        const std::optional<std::string> absolute = table.constant_text(given, path_type);
        const std::string& text = given.term.value.string();
        if (!absolute || text.find('$') != std::string::npos || !given.term.place.file) return absolute;
        return given.term.place.file->path.parent_path() / text;
    }

    std::vector<SettingTable::Parameter> parameters(const GraphDocument& document, const Caller& caller) {
        std::vector<SettingTable::Parameter> parameters;
        std::vector<std::string> names;
        for (const auto& [name, fallback] : document.params) {
            const std::string full_name = overrides.claim(caller.name, name.text);
            const auto passed =
                caller.entry != nullptr ? find_term(caller.entry->params, name.text) : std::nullopt;
            const Given given = overrides.find(full_name, caller.name, passed, caller.scope)
                                    .value_or(Given{full_name, caller.name, fallback, table.next_scope()});
            parameters.push_back({name.text, given, fallback.value.kind()});
            names.push_back(name.text);
        }
        if (caller.entry != nullptr) report_unknown_parameters(caller, names);
        return parameters;
    }

    void report_unknown_parameters(const Caller& caller, const std::vector<std::string>& names) {
        for (const auto& [name, term] : caller.entry->params)
            if (std::ranges::find(names, name.text) == names.end())
                diagnostics.add({.place = name.place,
                                 .message = fmt::format("{} has no parameter '{}'", caller.name, name.text),
                                 .hint = spelling_hint(name.text, names, "its parameters are"),
                                 .node = caller.name});
    }

    Instance subgraph(const Caller& caller) {
        if (++nodes_ == max_nodes + 1)
            diagnostics.error(caller.entry->name.place,
                              fmt::format("a graph may have {} nodes at most", max_nodes));
        if (nodes_ > max_nodes) return {};
        const auto given = caller.entry->graph
                               ? overrides.take(caller.name, "graph", caller.entry->graph, caller.scope)
                               : std::nullopt;
        const std::optional<fs::path> path = given ? locate(*given) : std::nullopt;
        if (!path || !may_open(*path, *given)) return {};
        const auto [known, is_new] = documents_.try_emplace(*path);
        if (is_new)
            if (auto document = read_graph(*path, given->term.place, diagnostics, unsaved_))
                known->second = std::make_shared<const GraphDocument>(std::move(*document));
        return known->second ? enter(known->second, caller) : Instance{};
    }

    bool may_open(const fs::path& path, const Given& given) {
        const auto again = std::ranges::find(open_files_, file_identity(path));
        if (again == open_files_.end() && std::ssize(open_files_) <= max_nesting) return true;
        std::string message = fmt::format("subgraphs may nest {} deep at most", max_nesting);
        if (again != open_files_.end()) {
            message = "a graph cannot contain itself: ";
            for (auto file = again; file != open_files_.end(); ++file)
                message += file->filename().string() + " -> ";
            message += again->filename().string();
        }
        diagnostics.add({.place = given.term.place, .message = message, .node = given.node});
        return false;
    }

    const UnsavedFiles& unsaved_;
    std::map<fs::path, DocumentPtr> documents_;
    std::vector<fs::path> open_files_;
    std::vector<Include> includes_;
    long nodes_ = 0;
};

}  // namespace

InstanceTree instantiate(const GraphDocument& top, const Evaluator& evaluator, const UnsavedFiles& unsaved) {
    return Instantiator(evaluator, unsaved).run(top);
}

}  // namespace udop
