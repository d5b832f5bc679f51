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
           !writes_files(udop);
}

std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size()))
        text.replace(at, old.size(), fresh);
    return text;
}

/// Cuts "data/run${n}/u.npy" before the first name that a parameter has a part in.
std::pair<std::string, std::string> fixed_and_rest(const std::string& text) {
    std::size_t use = text.find("${");
    while (use != std::string::npos && use > 0 && text[use - 1] == '$') use = text.find("${", use + 2);
    const std::size_t cut = use == std::string::npos ? text.size() : text.rfind('/', use) + 1;
    return {text.substr(0, cut), text.substr(cut)};
}

std::string path_text_with(const fs::path& fixed, const std::string& rest, const fs::path& folder) {
    const fs::path start = path_text(fixed, folder);
    return rest.empty() ? start : start / rest;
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
    return replaced(is_far ? target : target.lexically_relative(base), "${", "$${");
}

fs::path named_path(const std::string& text, const fs::path& folder) {
    return file_identity(folder / replaced(text, "$${", "${"));
}

bool writes_files(const Udop& udop) { return udop.outputs.empty() || udop.effects; }

bool has_results_in(const fs::path& folder, const Survey& survey) {
    for (const auto& [name, node] : survey.nodes) {
        if (!node.component || !writes_files(node.component->udop)) continue;
        for (const ParameterDeclaration& parameter : node.component->udop.parameters) {
            const auto value = survey.values.find(name + '.' + parameter.name);
            if (parameter.type.kind != ParameterType::Kind::path || value == survey.values.end()) continue;
            const std::string path = to_string(value->second);
            if (!path.empty() && lies_in(file_identity(folder / path), folder)) return true;
        }
    }
    return false;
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
        const auto [fixed, rest] = fixed_and_rest(text);
        fs::path target = named_path(fixed, from);
        if (const auto moved = moves.find(target); moved != moves.end()) target = moved->second;
        if (named_path(fixed, to) != target) *path = path_text_with(target, rest, to);
    }
}

void relativise_paths(Json& graph, const fs::path& folder, const Library& library) {
    for (Json* path : paths_in(graph, library)) {
        const auto [fixed, rest] = fixed_and_rest(path->string());
        if (fixed.starts_with('/')) *path = path_text_with(named_path(fixed, folder), rest, folder);
    }
}

}  // namespace udop::editor
