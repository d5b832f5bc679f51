#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/diagnostic.hpp"

namespace udop {

/// A value as a file has it. It is checked once its type is known.
struct Term {
    Json value;
    Place place;
};

struct Name {
    std::string text;
    Place place;
};

struct ParameterEntry {
    Name name;
    Term term;
};

/// "node.port". Both are empty where the text was faulty.
struct PortName {
    std::string node;
    std::string port;
    Place place;
};

struct CarryEntry {
    Name output;
    std::vector<Name> inputs;
};

struct LoopEntry {
    Place place;
    std::optional<Term> count;
    std::optional<Term> every;
    std::optional<Term> until;
    std::vector<CarryEntry> carries;
};

/// It has `udop` or `graph`, or neither if it was faulty.
struct NodeEntry {
    Name name;
    std::optional<Term> udop;
    std::optional<Term> graph;
    std::vector<ParameterEntry> params;
    std::optional<Term> count;
    std::optional<Term> parallel;
    std::optional<Term> tiling;
    std::optional<Term> kernel;
    std::optional<LoopEntry> loop;
};

struct EdgeEntry {
    PortName from;
    PortName to;
    std::optional<Term> delay;
    std::optional<Term> initial;
    std::optional<Term> constant;
};

struct InputEntry {
    Name name;
    std::vector<PortName> targets;
};

struct OutputEntry {
    Name name;
    PortName source;
};

/// One graph file, with nothing looked up or evaluated.
struct GraphDocument {
    SourcePtr file;
    std::vector<Term> includes;
    std::vector<ParameterEntry> params;
    std::vector<NodeEntry> nodes;
    std::vector<EdgeEntry> edges;
    std::vector<InputEntry> inputs;
    std::vector<OutputEntry> outputs;
};

/// Reads as much of a graph as makes sense. Gives nothing only if the text is no graph at all.
std::optional<GraphDocument> parse_graph(const SourcePtr& file, Diagnostics& diagnostics);

/// The same for a file on disk. A failure to read it is reported at `named_at`.
std::optional<GraphDocument> read_graph(const std::filesystem::path& path, const Place& named_at,
                                        Diagnostics& diagnostics, const UnsavedFiles& unsaved = {});

/// The value that a list of `params` gives a name.
std::optional<Term> find_term(const std::vector<ParameterEntry>& params, std::string_view name);

}  // namespace udop
