#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/graph/document.hpp"
#include "model/library/text.hpp"

namespace udop {

using text::names_of;

/// A node on its way through the passes. One whose UDOP is unknown has no component and no ports.
struct NodeDraft {
    NodeOrigin origin;
    /// The component's UDOP. A built-in one gets this node's own ports and axes.
    Udop udop;
    /// Where the node's `params` give a dimension, a TYPE or a parameter. A faulty value counts too.
    std::map<std::string, Place> given;
    std::optional<int> given_rank;  ///< Of its pack, where no input is to say.
    std::vector<long> given_shape;
    bool lacks_formula = false;  ///< It was faulty, so the node's inputs are a mystery.
    std::optional<Name> pinned_kernel;
    bool parallel_inherited = false;  ///< Its `parallel` is a subgraph's, and so only a wish.
    std::string tiling_owner;         ///< The node or subgraph whose key its `tiling` is.
    std::optional<long> file_tokens;  ///< How many tokens a ReadNpy's file holds now.
    /// Whether its ports in the Dataflow have their types and axes. If not, an error has said why.
    bool resolved = false;
};

/// Where an edge, or a carry, was written.
struct LinkOrigin {
    Place from;
    Place to;
    Place initial;
};

/// For each node, the extent of each of its dimensions.
using Extents = std::vector<std::vector<long>>;

/// An application as far as it is known. It may have holes wherever an error was reported: a setting that is
/// `none`, an input without a link, a node that is not resolved.
struct Draft {
    Dataflow flow;
    std::vector<NodeDraft> nodes;
    std::vector<LinkOrigin> links;
    std::vector<Place> untils;  ///< One for each loop.
    long ways = 0;              ///< Of all Deal and Merge nodes.
    Extents extents;
    Library library;
    /// What became of a component, by how a node closed it.
    std::map<std::pair<std::shared_ptr<const Component>, std::string>, std::shared_ptr<const Component>>
        specialised;
    std::vector<Include> includes;
    std::map<std::string, std::shared_ptr<const GraphDocument>> subgraphs;  ///< By their nodes' names.

    /// "blur.in".
    [[nodiscard]] std::string input_name(PortRef input) const;
    [[nodiscard]] std::string output_name(PortRef output) const;

    /// The setting of a node's parameter, or `none`.
    [[nodiscard]] int setting_of(int node, std::string_view parameter) const;
    [[nodiscard]] std::optional<Value> value_of(int node, std::string_view parameter) const;

    /// A finding that points at a node's name, or at its parameter if the node gives one.
    [[nodiscard]] Diagnostic about_node(int node, std::string message, std::string hint = {}) const;
    [[nodiscard]] Diagnostic about_parameter(int node, const std::string& parameter, std::string message,
                                             std::string hint = {}) const;
    /// A finding that points at the input where a link ends.
    [[nodiscard]] Diagnostic about_link(int link, std::string message, std::string hint = {}) const;
};

Diagnostic as_warning(Diagnostic diagnostic);

}  // namespace udop
