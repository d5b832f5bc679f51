#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/model_testing.hpp"

namespace udop {

/// A graph file in short. JSON is written with single quotes, and ` stands for a single quote.
struct GraphText {
    /// "a: Counter; b: Every 'params': {'n': 2}". A UDOP that ends in .json is a subgraph.
    std::string nodes;
    /// "a.out b.in; b.out c.in 'delay': 1".
    std::string edges;
    std::string other_keys;

    [[nodiscard]] std::string json() const;
};

/// A folder that holds the UDOPs of graph_testing.cpp, and loads graphs that use them.
class GraphFolder : public TestFolder {
public:
    GraphFolder();

    void write_graph(const std::string& name, const GraphText& graph) const { write(name, graph.json()); }
    void write_array(const std::string& name, ElementType type, const Point& shape) const;

    /// Writes the graph as graph.json, and loads it.
    bool load(const GraphText& graph, const std::vector<Assignment>& assignments = {});
    /// What the last load reported, a line for each finding: "message [hint]", after "warning: " for one.
    [[nodiscard]] std::string findings() const;
    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

    // What the last load gave, which must have succeeded.
    [[nodiscard]] const Dataflow& flow() const { return application_.value().flow; }
    [[nodiscard]] const Node& node(const std::string& name) const { return flow().nodes.at(index_of(name)); }
    [[nodiscard]] const NodeOrigin& origin(const std::string& name) const;
    [[nodiscard]] const Setting& setting(const std::string& name) const;
    /// "a.out b.in".
    [[nodiscard]] std::string describe(const Link& link) const;
    /// The node's first output, as "float[3][?]".
    [[nodiscard]] std::string output_of(const std::string& name) const;

private:
    [[nodiscard]] std::size_t index_of(const std::string& node) const;

    Diagnostics diagnostics_;
    std::optional<Application> application_;
};

}  // namespace udop
