#include "editor/session/session.hpp"

#include <QDir>
#include <QFileInfo>

#include "editor/canvas/geometry.hpp"
#include "editor/document/culprits.hpp"
#include "editor/document/json_access.hpp"
#include "editor/document/paths.hpp"
#include "editor/session/prefix.hpp"
#include "editor/style/strings.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

fs::path untitled_file() {
    const fs::path folder =
        to_path(QFileInfo(QDir::currentPath()).isWritable() ? QDir::currentPath() : QDir::homePath());
    fs::path file = folder / "untitled.json";
    for (int number = 2; QFileInfo::exists(qt(file)); number++)
        file = folder / ("untitled" + std::to_string(number) + ".json");
    return file;
}

/// "a.b." for "a.b.c" and for "a.b.c.".
std::string prefix_around(const std::string& name) {
    return name.size() < 2 ? "" : name.substr(0, name.rfind('.', name.size() - 2) + 1);
}

}  // namespace

Session::Session(QObject* parent) : QObject(parent), document_(Document::create(untitled_file())) {
    refresh();
}

void Session::open(Document document, bool is_titled) {
    document_ = std::move(document);
    is_titled_ = is_titled;
    suggested_.clear();
    scope_ = {};
    refresh();
    Q_EMIT opened();
}

void Session::open_untitled() { open(Document::create(untitled_file()), false); }

Scope Session::scope_around(const std::string& full_name) const {
    for (std::string prefix = prefix_around(full_name); !prefix.empty(); prefix = prefix_around(prefix)) {
        const auto node = survey_.nodes.find(prefix.substr(0, prefix.size() - 1));
        if (node != survey_.nodes.end() && node->second.subgraph)
            return {file_identity(node->second.subgraph->file->path), prefix};
    }
    return {document_.root()};
}

std::string Session::caller_name() const {
    return scope_.prefix.empty() ? "" : scope_.prefix.substr(0, scope_.prefix.size() - 1);
}

const Json& Session::caller() {
    static const Json null;
    if (scope_.prefix.empty()) return null;
    const Scope outer = scope_around(caller_name());
    return get_at(document_.graph(outer.file), {"nodes", caller_name().substr(outer.prefix.size())});
}

bool Session::attempt(const std::function<void()>& edit) {
    try {
        edit();
    } catch (const Error& error) {
        Q_EMIT refused(error.what());
        return false;
    }
    refresh();
    return true;
}

bool Session::edit(const std::string& label, const std::function<void(Json&)>& change) {
    return edit_files(label, [&](Document::Graphs& graphs) { change(graphs.at(scope_.file)); });
}

bool Session::edit_files(const std::string& label, const std::function<void(Document::Graphs&)>& change) {
    return attempt([&] {
        Spots unstored = diagram_.spots;
        for (const auto& [name, spot] : spots_of(graph())) unstored.erase(name);
        Document::Graphs graphs{{scope_.file, graph()}};
        place(graphs.at(scope_.file), unstored);
        change(graphs);
        document_.commit({label, scope_.prefix}, graphs);
    });
}

bool Session::edit_values(const std::string& label, const std::function<void(Json&)>& change) {
    return attempt([&] {
        Json wanted = graph();
        change(wanted);
        document_.commit({label, scope_.prefix}, {{scope_.file, std::move(wanted)}});
    });
}

void Session::undo() {
    if (document_.undoable() == nullptr) return;
    const std::string where = document_.undoable()->scope;
    document_.undo();
    resurvey();
    enter(where);
}

void Session::redo() {
    if (document_.redoable() == nullptr) return;
    const std::string where = document_.redoable()->scope;
    document_.redo();
    resurvey();
    enter(where);
}

void Session::change_document(const std::function<void(Document&)>& change) {
    change(document_);
    refresh();
}

void Session::save_as(const Path& file) {
    const Spots shown = suggested_[document_.root()];
    document_.save_as(file, survey_.library);
    suggested_[document_.root()] = shown;
    is_titled_ = true;
    refresh();
}

fs::path Session::cluster_file() const {
    const std::string text = text_of(get_at(document_.root_graph(), {"layout", "cluster"}));
    return text.empty() ? Path() : named_path(text, document_.root().parent_path());
}

void Session::use_cluster_file(const Path& file) {
    attempt([&] {
        Json root = document_.root_graph();
        if (!file.empty()) layout_in(root);
        assign(root, KeyPath{"layout", "cluster"},
               file.empty() ? Json() : Json(path_text(file, document_.root().parent_path())));
        document_.commit({"Choose hardware", scope_.prefix}, {{document_.root(), std::move(root)}});
    });
}

void Session::set_machine(Cluster machine) {
    machine_ = std::move(machine);
    refresh();
}

void Session::set_run_problems(std::vector<Diagnostic> problems) {
    run_problems_ = std::move(problems);
    refresh();
}

void Session::refresh() {
    resurvey();
    enter(scope_.prefix);
}

void Session::resurvey() {
    Diagnostics cluster_findings;
    cluster_ = cluster_file().empty() ? machine_ : load_cluster(cluster_file(), cluster_findings);
    const LoadOptions options{.standard_folder = shared_folder() / "components",
                              .unsaved = document_.texts()};
    const Path& root = document_.root();
    survey_ = survey_graph(std::make_shared<const SourceFile>(SourceFile{root, options.unsaved.at(root)}),
                           options, cluster());
    // An empty canvas is where everyone starts, and no mistake.
    const Json& nodes = get(document_.root_graph(), "nodes");
    if (members(nodes).empty())
        std::erase_if(survey_.diagnostics, [&](const Diagnostic& found) {
            return found.place.file && found.place.file->path == root &&
                   found.place.span.offset == nodes.span().offset;
        });
    std::ranges::copy(cluster_findings.all(), std::back_inserter(survey_.diagnostics));
    add_run_problems(survey_, run_problems_, options.unsaved);
}

void Session::enter(std::string prefix) {
    const Scope before = scope_;
    for (graph_ = nullptr; graph_ == nullptr; prefix = prefix_around(scope_.prefix)) {
        scope_ = scope_around(prefix + '*');
        try {
            graph_ = &document_.graph(scope_.file);
        } catch (const Error& error) {
            Q_EMIT refused(error.what());  // It was broken a moment ago, after the survey.
        }
    }
    diagram_ = make_diagram(*graph_, scope_, survey_);
    suggest_spots();
    Q_EMIT changed();
    if (before.file.empty() || scope_.prefix != before.prefix) Q_EMIT scope_changed();
}

void Session::suggest_spots() {
    Spots& suggested = suggested_[scope_.file];
    for (const Block& block : diagram_.blocks)
        if (suggested.contains(block.name)) diagram_.spots.emplace(block.name, suggested[block.name]);
    for (const auto& [name, spot] : arrange_unplaced(diagram_)) diagram_.spots[name] = suggested[name] = spot;
}

}  // namespace udop::editor
