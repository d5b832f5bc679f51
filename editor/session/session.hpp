#pragma once

#include <QObject>
#include <functional>
#include <optional>

#include "editor/document/diagram.hpp"
#include "editor/document/document.hpp"

namespace udop::editor {

/// One window's application: its files, the part that is on view, and what the compiler says of them.
/// Every edit goes through it, and every view follows its signals.
class Session : public QObject {
    Q_OBJECT

public:
    using Path = std::filesystem::path;

    explicit Session(QObject* parent = nullptr);

    /// An untitled graph has a path only so that its own paths have a folder to start from.
    void open(Document document, bool is_titled);
    void open_untitled();

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] bool is_titled() const { return is_titled_; }
    [[nodiscard]] const Survey& survey() const { return survey_; }
    /// Of the scope on view, as are the next two. Each block has a spot.
    [[nodiscard]] const Diagram& diagram() const { return diagram_; }
    [[nodiscard]] const Json& graph() const { return *graph_; }
    [[nodiscard]] Path folder() const { return scope_.file.parent_path(); }

    [[nodiscard]] const Scope& scope() const { return scope_; }
    /// Shows the subgraph with this prefix, or else the nearest one around it that can be read.
    void enter(std::string prefix);
    /// The scope that holds the node or subgraph of this full name.
    [[nodiscard]] Scope scope_around(const std::string& full_name) const;
    /// The node that uses the subgraph on view, by its full name and as written. Empty and null at the top.
    [[nodiscard]] std::string caller_name() const;
    const Json& caller();
    /// Throws Error.
    const Json& graph_in(const Path& file) { return document_.graph(file); }

    /// Each is one step to undo. If `change` throws Error, nothing changes, and `refused` says why.
    bool edit(const std::string& label, const std::function<void(Json&)>& change);
    /// The graph on view is in the map, and `change` may add others.
    bool edit_files(const std::string& label, const std::function<void(Document::Graphs&)>& change);
    /// For a change that moves nothing, and so need not store positions that the file lacks.
    bool edit_values(const std::string& label, const std::function<void(Json&)>& change);
    void undo();
    void redo();
    /// For saving and reloading. Lets Error through.
    void change_document(const std::function<void(Document&)>& change);
    void save_as(const Path& file);

    /// Empty for this machine.
    [[nodiscard]] Path cluster_file() const;
    void use_cluster_file(const Path& file);
    void set_machine(Cluster machine);
    /// Null while it is unknown or faulty.
    [[nodiscard]] const Cluster* cluster() const { return cluster_ ? &*cluster_ : nullptr; }

    /// They join the survey's diagnostics, each for as long as its file stays the same.
    void set_run_problems(std::vector<Diagnostic> problems);

    /// Reads kernels, subgraphs and the cluster again.
    void refresh();

Q_SIGNALS:
    void changed();
    /// Follows `changed`, when another file or subgraph has come on view.
    void scope_changed();
    void opened();
    void refused(const QString& reason);

private:
    bool attempt(const std::function<void()>& edit);
    void resurvey();
    void suggest_spots();

    Document document_;
    bool is_titled_ = false;
    Survey survey_;
    Scope scope_;
    const Json* graph_ = nullptr;
    Diagram diagram_;
    std::map<Path, Spots> suggested_;  ///< Kept, so that nodes without a stored position do not jump.
    std::vector<Diagnostic> run_problems_;
    std::optional<Cluster> machine_;
    std::optional<Cluster> cluster_;
};

}  // namespace udop::editor
