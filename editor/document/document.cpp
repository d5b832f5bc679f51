#include "editor/document/document.hpp"

#include <algorithm>

#include "editor/document/encoding.hpp"
#include "editor/document/json_rewrite.hpp"
#include "editor/document/saving.hpp"
#include "model/graph/document.hpp"
#include "model/source_file.hpp"
#include "model/unicode.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

constexpr std::string_view empty_graph = R"({
  "version": 1,
  "include": [],
  "params": {},
  "nodes": {},
  "edges": []
}
)";

/// Throws unless the text is a graph of a known version. It may have any other fault.
Json parse_graph_text(const fs::path& path, const std::string& text) {
    Diagnostics diagnostics;
    if (!parse_graph(std::make_shared<const SourceFile>(SourceFile{path, text}), diagnostics))
        throw DiagnosticError(diagnostics.all().back());
    return Json::parse(text);
}

std::optional<std::string> bytes_on_disk(const fs::path& path) try {
    return read_source_bytes(path);
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

Document Document::open(const Path& file) {
    Document document(file_identity(file));
    document.graph(document.root_);
    return document;
}

Document Document::create(const Path& file) {
    Document document(file_identity(file));
    const std::string text(empty_graph);
    document.files_[document.root_] = {text, Json::parse(text), text, {}, bytes_on_disk(file)};
    return document;
}

const Json& Document::graph(const Path& file) {
    if (const auto found = files_.find(file); found != files_.end() && !found->second.text.empty())
        return found->second.graph;
    const std::string bytes = read_source_bytes(file);
    const std::string text = to_plain_utf8(bytes);
    Json graph = parse_graph_text(file, text);
    // The steps that can be redone would make this file anew.
    if (files_.contains(file)) history_.resize(done_);
    return (files_[file] = {text, std::move(graph), text, bytes, bytes}).graph;
}

bool Document::holds(const Path& file) const {
    return files_.contains(file) && !files_.at(file).text.empty();
}

UnsavedFiles Document::texts() const {
    UnsavedFiles texts;
    for (const auto& [path, file] : files_)
        if (!file.text.empty()) texts[path] = file.text;
    return texts;
}

UnsavedFiles Document::modified_texts() const {
    UnsavedFiles texts;
    for (const auto& [path, file] : files_)
        if (!file.text.empty() && file.text != file.saved_text) texts[path] = file.text;
    return texts;
}

void Document::commit(Step step, const Graphs& graphs) {
    UnsavedFiles texts;
    for (const auto& [path, wanted] : graphs)
        texts[path] = holds(path) ? rewrite_json(files_[path].text, files_[path].graph, wanted)
                                  : rewrite_json(empty_graph, Json::parse(empty_graph), wanted);
    commit_texts(std::move(step), texts);
}

void Document::commit_texts(Step step, const UnsavedFiles& texts) {
    Graphs graphs;
    for (const auto& [path, text] : texts) graphs[path] = Json::parse(text);
    Entry entry{std::move(step)};
    for (const auto& [path, text] : texts) {
        File& file = files_[path];
        if (file.text == text) continue;
        std::string_view removed = file.text;
        std::string_view inserted = text;
        const std::size_t head = std::ranges::mismatch(removed, inserted).in1 - removed.begin();
        removed.remove_prefix(head);
        inserted.remove_prefix(head);
        const std::size_t tail =
            std::mismatch(removed.rbegin(), removed.rend(), inserted.rbegin(), inserted.rend()).first -
            removed.rbegin();
        removed.remove_suffix(tail);
        inserted.remove_suffix(tail);
        entry.splices.push_back({path, head, std::string(removed), std::string(inserted)});
        file.text = text;
        file.graph = std::move(graphs[path]);
    }
    if (entry.splices.empty()) return;
    history_.resize(done_++);
    history_.push_back(std::move(entry));
}

void Document::replace(const Path& file, std::size_t offset, const std::string& old,
                       const std::string& fresh) {
    File& changed = files_.at(file);
    changed.text.replace(offset, old.size(), fresh);
    changed.graph = changed.text.empty() ? Json() : Json::parse(changed.text);
}

void Document::undo() {
    if (undoable() == nullptr) return;
    for (const Splice& splice : history_[--done_].splices)
        replace(splice.file, splice.offset, splice.inserted, splice.removed);
}

void Document::redo() {
    if (redoable() == nullptr) return;
    for (const Splice& splice : history_[done_++].splices)
        replace(splice.file, splice.offset, splice.removed, splice.inserted);
}

void Document::save() {
    std::vector<FileToSave> due;
    for (const auto& [path, file] : files_)
        if (!file.text.empty() && (file.text != file.saved_text || !file.disk_bytes))
            due.push_back({path, encode_like(file.first_bytes, file.text)});
    // The root comes last, so that it never names a subgraph that is not there.
    std::ranges::stable_partition(due, [&](const FileToSave& file) { return file.path != root_; });
    save_together(due);
    for (auto& [path, bytes] : due) {
        File& file = files_.at(path);
        file.saved_text = file.text;
        file.disk_bytes = std::move(bytes);
    }
}

std::vector<fs::path> Document::changed_on_disk() const {
    std::vector<Path> changed;
    for (const auto& [path, file] : files_)
        if (!file.text.empty() && bytes_on_disk(path) != file.disk_bytes) changed.push_back(path);
    return changed;
}

void Document::reload(const Path& file) {
    const std::string bytes = read_source_bytes(file);
    const std::string text = to_plain_utf8(bytes);
    parse_graph_text(file, text);
    commit_texts({"Reload " + file.filename().string()}, {{file, text}});
    File& reloaded = files_.at(file);
    reloaded.saved_text = text;
    reloaded.disk_bytes = reloaded.first_bytes = bytes;
}

std::string Document::text_last_on_disk(const Path& file) const {
    return to_plain_utf8(files_.at(file).disk_bytes.value_or(""));
}

void Document::expect_on_disk(const Path& file, const std::string& text) {
    if (files_.at(file).disk_bytes && text_last_on_disk(file) != text) files_.at(file).disk_bytes = text;
}

void Document::ignore_disk(const Path& file) {
    files_.at(file).disk_bytes = bytes_on_disk(file);
    files_.at(file).saved_text.clear();
}

}  // namespace udop::editor
