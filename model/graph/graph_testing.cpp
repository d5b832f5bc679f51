#include "model/graph/graph_testing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/npy.hpp"

namespace udop {
namespace {

struct TestUdop {
    const char* name;
    const char* lines;  ///< Parted by semicolons.
    const char* function = "void {}(void) {{}}";
};

constexpr const char* with_status = "int {}(void) {{ return 0; }}";
constexpr const char* with_box = "void {}(long H_begin, long H_end, long W_begin, long W_end) {{}}";

const TestUdop test_udops[] = {
    {"One", "- int64 out"},
    {"Counter", "- int64 out; STREAM", with_status},
    {"Square", "+ int64 in; - int64 out; PURE"},
    {"Filter", "+ int64 in; - int64 out; PURE", with_status},
    {"Plus", "+ int64 a; + int64 b; - int64 out; PURE"},
    {"Show", "+ int64 in"},
    {"Rows", "- int64[N] out"},
    {"Ragged", "- int64[N] out", "/// SHAPE ragged\nvoid {}(void) {{}}\nvoid ragged(long *N) {{}}"},
    {"Pass", "+ int64[N] in; - int64[N] out; PURE"},
    {"Sieve", "+ int64[N] in; - int64[N] out", with_status},
    {"Shrink", "+ int64[N] in; - int64[M] out",
     "/// SHAPE shrink\nvoid {}(void) {{}}\nvoid shrink(long *M) {{}}"},
    {"Join", "+ int64[N] a; + int64[M] b; - int64[N] out"},
    {"Add", "TYPE T = float|double|int64; + T[N] a; + T[N] b; - T[N] out; PURE"},
    {"Zeros", "TYPE T = float|double; - T[N] out"},
    {"Halve", "+ int64[N] in; - int64[N/2-cut] out; PARAM int cut = 0"},
    {"Sized", "+ int64[N] in; - int64[N] out; PARAM int N = 16"},
    {"Drop", "+ int64[N] in"},
    {"Plane", "- float[H][W] out; SPLIT H W", with_box},
    {"Smooth",
     "+ float[H][W] u halo(reach); - float[H][W] next border(u); - double change reduce(max); "
     "PARAM float rate = 0.25; PARAM int reach = 1; SPLIT H W; FLOPS 6*reach*H*W",
     with_box},
    {"Note",
     R"(- int64 out; PARAM string text = ""; PARAM path file = ""; PARAM uint8 level; PARAM int count = 0)"},
};

std::vector<std::string> items(const std::string& list) {
    std::vector<std::string> found;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream >> std::ws, item, ';');) found.push_back(item);
    return found;
}

/// Each item is two words, and then any further keys.
template <class Format>
std::string join_items(const std::string& list, Format format) {
    std::string json;
    for (const std::string& item : items(list)) {
        std::istringstream stream(item);
        std::string first;
        std::string second;
        std::string keys;
        std::getline(stream >> first >> second, keys);
        json += fmt::format("  {},{}}},\n", format(first, second), keys);
    }
    return json;
}

}  // namespace

std::string GraphText::json() const {
    const auto node = [](const std::string& name, const std::string& udop) {
        return fmt::format("'{}': {{'{}': '{}'", name.substr(0, name.size() - 1),
                           udop.ends_with(".json") ? "graph" : "udop", udop);
    };
    const auto edge = [](const std::string& from, const std::string& to) {
        return fmt::format("{{'from': '{}', 'to': '{}'", from, to);
    };
    std::string text = fmt::format("{{'nodes': {{\n{}}}, 'edges': [\n{}], {}}}\n", join_items(nodes, node),
                                   join_items(edges, edge), other_keys);
    std::ranges::replace(text, '\'', '"');
    std::ranges::replace(text, '`', '\'');
    return text;
}

GraphFolder::GraphFolder() {
    std::string source;
    for (const auto& [name, lines, function] : test_udops) {
        const std::string kernel = fmt::format("{}_c", name);
        source += fmt::format("/// UDOP {0}\n/// {1}\n/// KERNEL {2}\n/// > {0}\n/// @cpu\n{3}\n\n", name,
                              fmt::join(items(lines), "\n/// "), kernel,
                              fmt::format(fmt::runtime(function), kernel));
    }
    write("standard/udops.c", source);
}

void GraphFolder::write_array(const std::string& name, ElementType type, const Point& shape) const {
    write(name,
          make_npy_header(type, shape) + std::string(checked_bytes(shape, size_of(type)).value(), '\0'));
}

bool GraphFolder::load(const GraphText& graph, const std::vector<Assignment>& assignments) {
    diagnostics_ = {};
    write_graph("graph.json", graph);
    application_ = load_application(*this / "graph.json", {*this / "standard", assignments}, diagnostics_);
    return application_.has_value();
}

std::string GraphFolder::findings() const {
    std::vector<std::string> lines;
    for (const Diagnostic& finding : diagnostics_.all())
        lines.push_back((finding.severity == Severity::warning ? "warning: " : "") + finding.message +
                        (finding.hint.empty() ? "" : " [" + finding.hint + "]"));
    return relative(fmt::format("{}", fmt::join(lines, "\n")));
}

std::size_t GraphFolder::index_of(const std::string& node) const {
    return std::ranges::find(flow().nodes, node, &Node::name) - flow().nodes.begin();
}

const NodeOrigin& GraphFolder::origin(const std::string& name) const {
    return application_.value().origins.at(index_of(name));
}

const Setting& GraphFolder::setting(const std::string& name) const {
    return flow().settings.at(std::ranges::find(flow().settings, name, &Setting::name) -
                              flow().settings.begin());
}

std::string GraphFolder::describe(const Link& link) const {
    const Node& from = flow().nodes[link.from.node];
    const Node& to = flow().nodes[link.to.node];
    return fmt::format("{}.{} {}.{}", from.name, from.outputs[link.from.port].name, to.name,
                       to.inputs[link.to.port].name);
}

std::string GraphFolder::output_of(const std::string& name) const {
    const Node& producer = node(name);
    std::string text(to_string(producer.outputs.at(0).type));
    for (const Axis& axis : producer.outputs[0].axes)
        text += "[" + to_string(evaluate_over(axis.extent, producer, fixed_extents(producer)).value_or("?")) +
                "]";
    return text;
}

}  // namespace udop
