#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "editor/document/layout.hpp"
#include "editor/document/wiring.hpp"
#include "model/graph/survey.hpp"

// What a canvas shows of one graph file: the file's text joined with what the compiler makes of it.
namespace udop::editor {

/// The top graph, or one use of a subgraph.
struct Scope {
    std::filesystem::path file;
    std::string prefix;  ///< "step." inside the node `step`.

    bool operator==(const Scope&) const = default;
};

struct Findings {
    std::optional<Severity> worst;
    std::vector<std::string> messages;

    void add(const Diagnostic& diagnostic);
    bool operator==(const Findings&) const = default;
};

struct Pin {
    std::string name;
    PortForm form;     ///< It has no types if nothing is known of it.
    PortForm accepts;  ///< For an input: what another wire than its present one may bring.
    bool wired = false;
    bool faulty = false;
    bool is_optional = false;  ///< Without a wire it is a parameter.

    bool operator==(const Pin&) const = default;
};

struct Carry {
    std::string output;
    std::string input;

    bool operator==(const Carry&) const = default;
};

struct LoopFrame {
    std::string caption;  ///< "800 times", "until change < 1e-9".
    std::vector<Carry> carries;

    bool operator==(const LoopFrame&) const = default;
};

struct Block {
    /// An `unknown` one keeps the place of a node whose UDOP or file is not there, or that only edges name.
    enum class Kind { udop, subgraph, unknown, ports };

    std::string name;
    Kind kind = Kind::unknown;
    std::string title;  ///< Its UDOP or file.
    std::string category;
    std::string description;
    std::vector<Pin> inputs;
    std::vector<Pin> outputs;
    std::vector<std::string> facts;  ///< "rate = 0.1".
    std::optional<LoopFrame> loop;
    Findings findings;

    [[nodiscard]] const Pin* pin(bool is_input, std::string_view port) const;
    bool operator==(const Block&) const = default;
};

struct Wire {
    Connection ends;
    PortForm form;
    std::string delay;  ///< As written, or empty.
    bool constant = false;
    Findings findings;

    /// "float[64][64] · delay 1".
    [[nodiscard]] std::string label() const;
    bool operator==(const Wire&) const = default;
};

struct Diagram {
    std::vector<Block> blocks;
    std::vector<Wire> wires;
    std::vector<Note> notes;
    Spots spots;  ///< Not every block need have one.

    [[nodiscard]] const Block* block(std::string_view name) const;
    [[nodiscard]] const Wire* wire_into(const End& input) const;
};

Diagram make_diagram(const Json& graph, const Scope& scope, const Survey& survey);

/// A node of this UDOP before it is in any graph.
Block block_for(const Udop& declared);

/// The frame of a node that has a loop. `full_name` finds the values of its expressions.
std::optional<LoopFrame> loop_frame(const Json& node, const std::string& full_name, const Survey& survey);

}  // namespace udop::editor
