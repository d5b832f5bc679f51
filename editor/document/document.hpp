#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "model/application.hpp"

namespace udop::editor {

/// A graph file and those of its subgraphs, with one history. A file's text is its state: an edit rewrites
/// only what it changes, so whatever else the file holds survives, and undoing restores every byte.
/// Paths are identities. Failures throw Error, and change nothing.
class Document {
public:
    using Path = std::filesystem::path;
    using Graphs = std::map<Path, Json>;

    static Document open(const Path& file);
    /// A graph without nodes, which is not on disk yet.
    static Document create(const Path& file);

    [[nodiscard]] const Path& root() const { return root_; }
    [[nodiscard]] const Json& root_graph() const { return files_.at(root_).graph; }
    /// Reads the file at its first use.
    const Json& graph(const Path& file);
    [[nodiscard]] bool holds(const Path& file) const;
    [[nodiscard]] UnsavedFiles texts() const;
    [[nodiscard]] UnsavedFiles modified_texts() const;
    [[nodiscard]] bool is_modified() const { return !modified_texts().empty(); }

    struct Step {
        std::string label;
        std::string scope;  ///< The subgraph that was on view.
    };
    /// One step of the history, unless it changes nothing. It may make new files.
    void commit(Step step, const Graphs& graphs);
    void commit_texts(Step step, const UnsavedFiles& texts);
    [[nodiscard]] const Step* undoable() const { return done_ > 0 ? &history_[done_ - 1] : nullptr; }
    [[nodiscard]] const Step* redoable() const {
        return done_ < history_.size() ? &history_[done_] : nullptr;
    }
    void undo();
    void redo();

    void save();
    /// In another folder, the subgraphs in and below the graph's own come along. Any other that was
    /// edited gets a copy with a new name.
    void save_as(const Path& file, const Library& library);

    /// The files that another program has changed since they were read or saved.
    [[nodiscard]] std::vector<Path> changed_on_disk() const;
    /// Takes the file from disk, as a step that can be undone.
    void reload(const Path& file);
    /// For edits that outlive the editor: what they started from, and then whether the disk has moved on.
    [[nodiscard]] std::string text_last_on_disk(const Path& file) const;
    void expect_on_disk(const Path& file, const std::string& text);
    /// Keeps the text in the editor, which then counts as unsaved.
    void ignore_disk(const Path& file);

private:
    struct File {
        std::string text;  ///< Empty before the step that makes it.
        Json graph;
        std::string saved_text;
        std::string first_bytes;  ///< Shows how its owner encodes it.
        std::optional<std::string> disk_bytes;
    };
    struct Splice {
        Path file;
        std::size_t offset;
        std::string removed;
        std::string inserted;
    };
    struct Entry : Step {
        std::vector<Splice> splices;
    };

    explicit Document(Path root) : root_(std::move(root)) {}

    void replace(const Path& file, std::size_t offset, const std::string& old, const std::string& fresh);

    Path root_;
    std::map<Path, File> files_;
    std::vector<Entry> history_;
    std::size_t done_ = 0;
};

}  // namespace udop::editor
