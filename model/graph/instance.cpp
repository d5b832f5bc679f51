#include "model/graph/instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/graph/hints.hpp"
#include "model/graph/limits.hpp"
#include "model/library/text.hpp"

namespace udop {
namespace {

namespace fs = std::filesystem;
using DocumentPtr = std::shared_ptr<const GraphDocument>;

/// A graph file, which is looked up and read once, however often it is used.
struct GraphFile {
    fs::path identity;
    std::optional<DocumentPtr> document;  ///< Null if it could not be read.
};

/// What graphs hold, without what is inside their subgraphs.
struct Census {
    long nodes = 0;
    long edges = 0;
    long parameters = 0;

    void add(const GraphDocument& graph) {
        nodes += std::ssize(graph.nodes);
        edges += std::ssize(graph.edges) + std::ssize(graph.outputs);
        parameters += std::ssize(graph.params) + std::ssize(graph.includes);
        for (const InputEntry& input : graph.inputs) edges += std::ssize(input.targets);
        for (const NodeEntry& node : graph.nodes) {
            parameters += std::ssize(node.params);
            if (node.loop)
                for (const CarryEntry& carry : node.loop->carries) edges += std::ssize(carry.inputs);
        }
    }

    /// Such as "100000 nodes".
    [[nodiscard]] std::optional<std::string> broken_limit() const {
        if (nodes > max_nodes) return fmt::format("{} nodes", max_nodes);
        if (edges > max_edges) return fmt::format("{} edges", max_edges);
        if (parameters > max_parameters) return fmt::format("{} parameters", max_parameters);
        return std::nullopt;
    }
};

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
        Instance instance =
            enter(std::make_shared<const GraphDocument>(top), file_identity(top.file->path), {});
        return {std::move(instance), std::move(includes_), census_.broken_limit().has_value()};
    }

private:
    Instance enter(const DocumentPtr& document, const fs::path& identity, const Caller& caller) {
        if (!has_room_for(*document, caller)) return {};
        Instance instance{.document = document, .prefix = caller.entry != nullptr ? caller.name + '.' : ""};
        instance.scope = table.open_scope(document->file->path, parameters(*document, caller));
        for (const Term& include : document->includes)
            if (auto path = locate({.name = "include", .term = include, .scope = instance.scope}))
                if (included_.insert(*path).second) includes_.push_back({std::move(*path), include.place});
        open_files_.push_back(identity);
        for (const NodeEntry& entry : document->nodes)
            instance.subgraphs.push_back(
                subgraph({instance.prefix + entry.name.text, &entry, instance.scope}));
        open_files_.pop_back();
        return instance;
    }

    bool has_room_for(const GraphDocument& document, const Caller& caller) {
        census_.add(document);
        const std::optional<std::string> limit = census_.broken_limit();
        if (!limit) return true;
        const bool is_top = caller.entry == nullptr;
        diagnostics.error(is_top ? Place{document.file} : caller.entry->name.place,
                          fmt::format("a graph may have {} at most", *limit),
                          is_top ? "" : "those of a subgraph count each time that it is used");
        return false;
    }

    /// A plain name keeps the spelling of the file that holds it, which is shorter in messages.
    std::optional<fs::path> locate(const Given& given) {
        const std::optional<std::string> absolute = table.constant_text(given, path_type);
        const std::string& text = given.term.value.string();
        if (!absolute || text.find('$') != std::string::npos || !given.term.place.file) return absolute;
        return given.term.place.file->path.parent_path() / text;
    }

    std::vector<SettingTable::Parameter> parameters(const GraphDocument& document, const Caller& caller) {
        std::map<std::string_view, const ParameterEntry*> unused;
        if (caller.entry != nullptr)
            for (const ParameterEntry& entry : caller.entry->params) unused[entry.name.text] = &entry;
        std::vector<SettingTable::Parameter> parameters;
        for (const auto& [name, fallback] : document.params) {
            const std::string full_name = overrides.claim(caller.name, name.text);
            std::optional<Term> passed;
            if (const auto entry = unused.extract(name.text)) passed = entry.mapped()->term;
            const Given given = overrides.find(full_name, caller.name, passed, caller.scope)
                                    .value_or(Given{full_name, caller.name, fallback, table.next_scope()});
            parameters.push_back({name.text, given, fallback.value.kind()});
        }
        const auto names = [&] { return text::names_of(parameters); };
        for (const auto& [name, entry] : unused)
            diagnostics.add({.place = entry->name.place,
                             .message = fmt::format("{} has no parameter '{}'", caller.name, name),
                             .hint = hint_among(diagnostics, name, names, "its parameters are"),
                             .node = caller.name});
        return parameters;
    }

    Instance subgraph(const Caller& caller) {
        if (!caller.entry->graph || census_.broken_limit()) return {};
        const Given given = overrides.take(caller.name, "graph", caller.entry->graph, caller.scope).value();
        const std::optional<fs::path> path = locate(given);
        if (!path) return {};
        GraphFile& file = files_[path->native()];
        if (file.identity.empty()) file.identity = file_identity(*path);
        if (!may_open(file.identity, given)) return {};
        if (!file.document) {
            std::optional<GraphDocument> read = read_graph(*path, given.term.place, diagnostics, unsaved_);
            file.document = read ? std::make_shared<const GraphDocument>(std::move(*read)) : nullptr;
        }
        return *file.document ? enter(*file.document, file.identity, caller) : Instance{};
    }

    bool may_open(const fs::path& identity, const Given& given) {
        const auto again = std::ranges::find(open_files_, identity.native(), &fs::path::native);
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
    std::map<std::string, GraphFile> files_;
    std::vector<fs::path> open_files_;
    std::vector<Include> includes_;
    std::set<fs::path> included_;
    Census census_;
};

}  // namespace

InstanceTree instantiate(const GraphDocument& top, const Evaluator& evaluator, const UnsavedFiles& unsaved) {
    return Instantiator(evaluator, unsaved).run(top);
}

}  // namespace udop
