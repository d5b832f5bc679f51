#include "model/graph/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "model/json_reader.hpp"

namespace udop {
namespace {

using Kind = Json::Kind;

/// A list's elements, or the value alone.
std::span<const Json> one_or_many(const Json& value) {
    return value.kind() == Kind::array ? std::span<const Json>(value.array()) : std::span(&value, 1);
}

class Parser {
public:
    explicit Parser(const JsonReader& reader) : reader_(reader) {}

    [[nodiscard]] std::optional<GraphDocument> graph() const {
        const Json& root = reader_.root();
        if (!reader_.check_version() || !expect_object(root, "a graph",
                                                       {"version", "include", "params", "nodes", "edges",
                                                        "inputs", "outputs", "$schema"}))
            return std::nullopt;
        const Json* nodes = reader_.required(root, "a graph", "nodes", Kind::object);
        if (nodes == nullptr) return std::nullopt;
        if (nodes->object().empty()) reader_.error(*nodes, "this graph has no nodes");

        GraphDocument document{.file = reader_.file(), .includes = includes(root), .params = params(root)};
        for (const Json::Member& member : nodes->object()) document.nodes.push_back(node(member));
        if (const Json* edges = reader_.optional(root, "edges", Kind::array))
            for (const Json& value : edges->array())
                if (expect_object(value, "an edge", {"from", "to", "delay", "initial", "constant"}))
                    document.edges.push_back(edge(value));
        for (const Json::Member& member : members(root, "inputs")) document.inputs.push_back(input(member));
        for (const Json::Member& member : members(root, "outputs"))
            document.outputs.push_back({name(member, "a port"), endpoint(&member.value)});
        return document;
    }

private:
    /// Any object may also hold notes for people and positions for the editor.
    [[nodiscard]] bool expect_object(const Json& value, std::string_view what,
                                     std::vector<std::string> keys) const {
        keys.insert(keys.end(), {"description", "comment", "layout"});
        return reader_.expect_object(value, what, keys);
    }

    [[nodiscard]] std::span<const Json::Member> members(const Json& object, std::string_view key) const {
        const Json* value = reader_.optional(object, key, Kind::object);
        return value != nullptr ? value->object() : std::span<const Json::Member>();
    }

    [[nodiscard]] std::optional<Term> term(const Json* value) const {
        if (value == nullptr) return std::nullopt;
        return Term{*value, reader_.place(*value)};
    }

    [[nodiscard]] std::optional<Term> text(const Json& object, std::string_view key) const {
        return term(reader_.optional(object, key, Kind::string));
    }

    [[nodiscard]] Name name(const Json::Member& member, std::string_view owner) const {
        const Place place = reader_.key_place(member);
        if (member.key.empty())
            reader_.diagnostics().error(place, fmt::format("{} needs a name", owner));
        else if (member.key.find('.') != std::string::npos)
            reader_.diagnostics().error(place, fmt::format("the name of {} cannot hold a dot", owner),
                                        "a dot parts a node from its ports and parameters");
        else if (member.key.find('\0') != std::string::npos)
            reader_.diagnostics().error(place, fmt::format("the name of {} cannot hold U+0000", owner));
        return {member.key, place};
    }

    [[nodiscard]] std::vector<Term> includes(const Json& root) const {
        std::vector<Term> paths;
        if (const Json* list = root.find("include"))
            for (const Json& path : one_or_many(*list))
                if (reader_.expect(path, Kind::string, "an include"))
                    paths.push_back({path, reader_.place(path)});
        return paths;
    }

    [[nodiscard]] std::vector<ParameterEntry> params(const Json& object) const {
        std::vector<ParameterEntry> entries;
        for (const Json::Member& member : members(object, "params"))
            entries.push_back({name(member, "a parameter"), {member.value, reader_.place(member.value)}});
        return entries;
    }

    [[nodiscard]] NodeEntry node(const Json::Member& member) const {
        const Json& value = member.value;
        NodeEntry entry{.name = name(member, "a node")};
        if (!expect_object(value, "a node",
                           {"udop", "graph", "params", "count", "parallel", "tiling", "kernel", "loop"}))
            return entry;
        if ((value.find("udop") == nullptr) == (value.find("graph") == nullptr)) {
            reader_.diagnostics().add({.place = entry.name.place,
                                       .message = member.key + " needs either 'udop' or 'graph'",
                                       .node = member.key});
            return entry;
        }
        entry.udop = text(value, "udop");
        entry.graph = text(value, "graph");
        entry.params = params(value);
        entry.count = term(value.find("count"));
        entry.parallel = term(value.find("parallel"));
        entry.tiling = term(value.find("tiling"));
        entry.kernel = text(value, "kernel");
        if (const Json* body = value.find("loop")) entry.loop = loop(*body);
        return entry;
    }

    [[nodiscard]] std::optional<LoopEntry> loop(const Json& value) const {
        if (!expect_object(value, "a loop", {"count", "carry", "until", "every"})) return std::nullopt;
        LoopEntry entry{.place = reader_.place(value),
                        .count = term(value.find("count")),
                        .every = term(value.find("every")),
                        .until = term(value.find("until"))};
        for (const Json::Member& member : members(value, "carry")) {
            CarryEntry& carry =
                entry.carries.emplace_back(CarryEntry{{member.key, reader_.key_place(member)}});
            for (const Json& target : one_or_many(member.value))
                if (reader_.expect(target, Kind::string, "the input that an output is carried to"))
                    carry.inputs.push_back({target.string(), reader_.place(target)});
        }
        return entry;
    }

    [[nodiscard]] PortName endpoint(const Json* value) const {
        if (value == nullptr || !reader_.expect(*value, Kind::string, "a port")) return {};
        const std::string& text = value->string();
        const std::size_t dot = text.rfind('.');
        if (dot != std::string::npos && dot > 0 && dot + 1 < text.size())
            return {text.substr(0, dot), text.substr(dot + 1), reader_.place(*value)};
        reader_.error(*value, fmt::format("'{}' is not a node and its port", text),
                      "write both, as in \"read.out\"");
        return {};
    }

    [[nodiscard]] EdgeEntry edge(const Json& value) const {
        return {.from = endpoint(reader_.required(value, "an edge", "from")),
                .to = endpoint(reader_.required(value, "an edge", "to")),
                .delay = term(value.find("delay")),
                .initial = term(value.find("initial")),
                .constant = term(value.find("constant"))};
    }

    [[nodiscard]] InputEntry input(const Json::Member& member) const {
        InputEntry entry{.name = name(member, "a port")};
        for (const Json& target : one_or_many(member.value)) entry.targets.push_back(endpoint(&target));
        if (entry.targets.empty())
            reader_.error(member.value, fmt::format("the input '{}' feeds no node", member.key));
        return entry;
    }

    const JsonReader& reader_;
};

}  // namespace

std::filesystem::path file_identity(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path canonical =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : canonical;
}

std::optional<GraphDocument> parse_graph(const SourcePtr& file, Diagnostics& diagnostics) {
    const std::optional<JsonReader> reader = JsonReader::parse(file, diagnostics);
    return reader ? Parser(*reader).graph() : std::nullopt;
}

std::optional<GraphDocument> read_graph(const std::filesystem::path& path, const Place& named_at,
                                        Diagnostics& diagnostics, const UnsavedFiles& unsaved) {
    if (const auto found = unsaved.find(file_identity(path)); found != unsaved.end())
        return parse_graph(std::make_shared<const SourceFile>(SourceFile{path, found->second}), diagnostics);
    const std::optional<JsonReader> reader = JsonReader::open(path, named_at, diagnostics);
    return reader ? Parser(*reader).graph() : std::nullopt;
}

std::optional<Term> find_term(const std::vector<ParameterEntry>& params, std::string_view name) {
    const auto found =
        std::ranges::find_if(params, [&](const auto& entry) { return entry.name.text == name; });
    return found == params.end() ? std::nullopt : std::optional(found->term);
}

}  // namespace udop
