#include "model/graph/tiling.hpp"

#include <fmt/format.h>

#include <set>

#include "model/planning/fusable.hpp"

namespace udop {
namespace {

/// Throws Error.
std::optional<Point> read_tile(const Json& value, const Given& given, SettingTable& table) {
    if (value.kind() != Json::Kind::array || value.array().empty() || value.array().size() > max_split_rank)
        throw Error(
            fmt::format("'tile' must list 1 to {} extents, one for each split dimension", max_split_rank));
    Point tile;
    for (const Json& element : value.array()) {
        const std::optional<long> extent = table.constant_integer(given.element(element), 0);
        if (!extent) return std::nullopt;
        if (*extent > unbounded) throw Error(fmt::format("a tile's extent may be {} at most", unbounded));
        tile.push_back(*extent);
    }
    return tile;
}

/// Throws Error.
TilingRequest read_members(const Json& object, const Given& given, SettingTable& table) {
    TilingRequest request;
    for (const Json::Member& member : object.object()) {
        if (member.key == "depth")
            request.depth = table.constant_integer(given.element(member.value), 1);
        else if (member.key == "tile")
            request.tile = read_tile(member.value, given, table);
        else if (member.key != "comment" && member.key != "description")
            throw Error(fmt::format("unknown key '{}'", member.key));
    }
    if (request.depth > most_tiling_depth)
        throw Error(fmt::format("the depth may be {} at most", most_tiling_depth));
    return request;
}

/// Has messages about the parts of a value that was parsed from a string point at that string.
void place_at(Json& value, Span span) {
    value.set_span(span);
    if (value.kind() == Json::Kind::array)
        for (Json& element : value.array()) place_at(element, span);
    if (value.kind() == Json::Kind::object)
        for (Json::Member& member : value.object()) place_at(member.value, span);
}

/// Throws Error.
TilingRequest read_tiling_request(const Given& given, SettingTable& table) {
    const Json& value = given.term.value;
    if (value.kind() == Json::Kind::object) return read_members(value, given, table);
    if (value.kind() != Json::Kind::string)
        throw Error(fmt::format("expected a word or an object, not {}", describe(value.kind())));
    const std::optional<std::string> text = table.constant_text(given);
    if (!text || text == "auto") return {};
    if (text == "none") return {.is_off = true};
    if (!text->starts_with('{')) throw Error(fmt::format("'{}' is no tiling", *text));
    Json object = Json::parse(*text);
    place_at(object, value.span());
    return read_members(object, given, table);
}

}  // namespace

TilingRequest read_tiling(const Given& given, const Evaluator& evaluator) try {
    return read_tiling_request(given, evaluator.table);
} catch (const Error& error) {
    evaluator.diagnostics.add(
        given.fault(error.what(), R"(write "auto", "none", or such as {"depth": 4, "tile": [1, 16, 0]})"));
    return {};
}

void check_tilings(Draft& draft, Diagnostics& diagnostics) {
    if (std::ranges::none_of(draft.nodes, [](const NodeDraft& node) { return is_pin(node.origin.tiling); }))
        return;
    Application app{.flow = draft.flow};
    for (const NodeDraft& node : draft.nodes) app.origins.push_back(node.origin);

    TilingRules rules(app);
    std::map<std::string, Diagnostic> unmet;  // By the node or subgraph that has the key.
    std::set<std::string> met;
    std::set<int> looked_at;  // Loops, whose nodes all have the same obstacle.
    for (int node = 0; node < std::ssize(draft.nodes); node++) {
        TilingRequest& request = draft.nodes[node].origin.tiling;
        const std::string& owner = draft.nodes[node].tiling_owner;
        const int loop = app.flow.nodes[node].loop;
        if (request.depth > 1 && (loop == none || looked_at.insert(loop).second)) {
            if (const Obstacle obstacle = rules.depth_obstacle(node); obstacle && met.insert(owner).second)
                diagnostics.add(unmet_pin(app, node, *obstacle));
        } else if (is_pin(request) && request.depth.value_or(1) == 1) {
            // A subgraph's key is for those of its nodes that can be tiled.
            if (const Obstacle obstacle = rules.obstacle(node, node + 1)) {
                unmet.try_emplace(owner, unmet_pin(app, node, *obstacle));
                request = {};
            } else {
                met.insert(owner);
            }
        }
    }
    for (const auto& [owner, diagnostic] : unmet)
        if (!met.contains(owner)) diagnostics.add(diagnostic);
}

}  // namespace udop
