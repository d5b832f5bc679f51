// Document::save_as, which must leave every file of the original as it is.
#include <fmt/format.h>

#include <set>

#include "editor/document/document.hpp"
#include "editor/document/json_access.hpp"
#include "editor/document/json_rewrite.hpp"
#include "editor/document/paths.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

bool is_on_disk(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(file, ignored);
}

/// Finds the files that get a copy, and where.
class Copies {
public:
    Copies(Document& document, fs::path target) : document_(document), target_(std::move(target)) {}

    Moves find() && {
        moves_[document_.root()] = target_;
        visit(document_.root());
        return std::move(moves_);
    }

private:
    void visit(const fs::path& file) {
        if (!seen_.insert(file).second) return;
        bool has_copied_subgraph = false;
        for (const Json::Member& node : members(get(document_.graph(file), "nodes"))) {
            if (!is_text(get(node.value, "graph"))) continue;
            const fs::path inner = named_path(text_of(get(node.value, "graph")), file.parent_path());
            try {
                visit(inner);
            } catch (const Error&) {
                // It cannot be read, so it stays where it is.
            }
            has_copied_subgraph = has_copied_subgraph || moves_.contains(inner);
        }
        const fs::path home = document_.root().parent_path();
        if (target_.parent_path() != home && lies_in(file, home))
            moves_.emplace(file, target_.parent_path() / file.lexically_relative(home));
        else if (is_on_disk(file) && (has_copied_subgraph || modified_.contains(file)))
            moves_.emplace(file, fresh_name(file));
    }

    fs::path fresh_name(const fs::path& file) {
        const std::string stem = target_.stem().string() + '-' + file.stem().string();
        fs::path copy = target_.parent_path() / (stem + ".json");
        for (int number = 2; is_on_disk(copy) || document_.holds(copy) || !named_.insert(copy).second;
             number++)
            copy.replace_filename(fmt::format("{}{}.json", stem, number));
        return copy;
    }

    Document& document_;
    fs::path target_;
    UnsavedFiles modified_ = document_.modified_texts();
    std::set<fs::path> seen_;
    std::set<fs::path> named_;
    Moves moves_;
};

}  // namespace

void Document::save_as(const Path& file, const Library& library) {
    const Moves moves = Copies(*this, file_identity(file)).find();
    Document moved = *this;
    moved.root_ = moves.at(root_);
    for (const auto& [from, to] : moves) moved.files_.erase(from);
    // These are edits to subgraphs that the graph uses no more.
    bool keeps_history = std::erase_if(moved.files_, [](const auto& entry) {
                             return entry.second.disk_bytes && entry.second.text != entry.second.saved_text;
                         }) == 0;
    for (const auto& [from, to] : moves) {
        File copy = files_.at(from);
        Json wanted = copy.graph;
        rebase_paths(wanted, from.parent_path(), to.parent_path(), library, moves);
        copy.text = rewrite_json(copy.text, copy.graph, wanted);
        copy.graph = Json::parse(copy.text);
        copy.disk_bytes.reset();
        if (moved.holds(to) || (from != root_ && is_on_disk(to) && read_source(to)->text != copy.text))
            throw Error(fmt::format("{} is taken, and is needed for a subgraph", to.string()));
        keeps_history = keeps_history && copy.text == files_.at(from).text;
        moved.files_[to] = std::move(copy);
    }
    if (!keeps_history) {
        moved.history_.clear();
        moved.done_ = 0;
    }
    for (Entry& entry : moved.history_)
        for (Splice& splice : entry.splices)
            if (moves.contains(splice.file)) splice.file = moves.at(splice.file);
    moved.save();
    *this = std::move(moved);
}

}  // namespace udop::editor
