#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/json.hpp"
#include "model/graph/survey.hpp"
#include "model/library/library.hpp"

namespace udop::editor {

/// How a file in `folder` names `path`: relatively, unless they share only the root, and with `$${` for `${`.
std::string path_text(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The way back, to an identity.
std::filesystem::path named_path(const std::string& text, const std::filesystem::path& folder);

/// Whether its `path` parameters are taken for results, and not for inputs.
bool writes_files(const Udop& udop);
/// Whether a run would write a result in or below `folder`, which is the graph's own.
bool has_results_in(const std::filesystem::path& folder, const Survey& survey);

/// Whether `path` is `folder`, or lies below it. Both are identities.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// From each file's identity to its new one.
using Moves = std::map<std::filesystem::path, std::filesystem::path>;

/// For a graph that moves to another folder: keeps its includes, subgraphs, cluster and the files that it
/// reads pointing where they did, or to where `moves` puts them. Results follow the graph.
void rebase_paths(Json& graph, const std::filesystem::path& from, const std::filesystem::path& to,
                  const Library& library, const Moves& moves = {});

/// Rewrites the same paths, if they are absolute, as a file in `folder` would name them.
void relativise_paths(Json& graph, const std::filesystem::path& folder, const Library& library);

}  // namespace udop::editor
