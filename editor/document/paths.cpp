#include "editor/document/paths.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "editor/document/json_access.hpp"
#include "model/application.hpp"

namespace udop::editor {
namespace {
namespace fs = std::filesystem;

bool is_read(const Json& node, const std::string& parameter, const Library& library) {
    const auto component = library.find(text_of(get(node, "udop")));
    if (component == library.end()) return false;
    const Udop& udop = component->second->udop;
    const auto found = std::ranges::find(udop.parameters, parameter, &ParameterDeclaration::name);
    return found != udop.parameters.end() && found->type.kind == ParameterType::Kind::path &&
           !udop.outputs.empty() && !udop.effects;
}

std::set<Json*> paths_in(Json& graph, const Library& library) {
    std::set<Json*> paths;
    // "${input}.npy" is relative to the file that gave `input` its value.
    const std::function<void(Json*)> add = [&](Json* path) {
        if (path == nullptr || !is_text(*path) || !paths.insert(path).second) return;
        const std::string& text = path->string();
        if (Json* params = find_member(graph, "params"); params != nullptr && text.starts_with("${"))
            add(find_member(*params, text.substr(2, text.find('}') - 2)));
    };
    for (Json& include : elements(find_member(graph, "include"))) add(&include);
    if (Json* layout = find_member(graph, "layout")) add(find_member(*layout, "cluster"));
    for (Json::Member& node : members(find_member(graph, "nodes"))) {
        add(find_member(node.value, "graph"));
        for (Json::Member& parameter : members(find_member(node.value, "params")))
            if (is_read(node.value, parameter.key, library)) add(&parameter.value);
    }
    return paths;
}

}  // namespace

std::string path_text(const fs::path& path, const fs::path& folder) {
    const fs::path target = file_identity(path);
    const fs::path base = file_identity(folder);
    const auto shared = std::ranges::mismatch(target, base);
    const bool is_far = std::distance(target.begin(), shared.in1) <= 1;
    return is_far ? target : target.lexically_relative(base);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

void rebase_paths(Json& graph, const fs::path& from, const fs::path& to, const Library& library,
                  const Moves& moves) {
    for (Json* path : paths_in(graph, library)) {
        const std::string text = path->string();
        if (text.empty() || text.starts_with("${")) continue;
        fs::path target = file_identity(from / text);
        if (const auto moved = moves.find(target); moved != moves.end()) target = moved->second;
        if (file_identity(to / text) != target) *path = path_text(target, to);
    }
}

void relativise_paths(Json& graph, const fs::path& folder, const Library& library) {
    for (Json* path : paths_in(graph, library))
        if (path->string().starts_with('/')) *path = path_text(path->string(), folder);
}

}  // namespace udop::editor
