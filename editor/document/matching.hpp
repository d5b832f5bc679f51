#pragma once

#include <optional>
#include <string>
#include <vector>

#include "editor/document/diagram.hpp"

// Which ports can be joined.
namespace udop::editor {

/// Why the output cannot feed the input. Nothing if it can, or may yet.
std::optional<std::string> why_unfit(const Pin& output, const Pin& input);
std::optional<std::string> why_unfit(const Block& producer, const Pin& output, const Block& consumer,
                                     const Pin& input);

/// The block's best port for a wire whose other end is `other`: one of its name, else the first free one that
/// fits. Null if there is none.
const Pin* best_pin(const Block& block, bool is_input, const Pin& other);

/// The wires from each output to the free input of its name, where they fit.
std::vector<Connection> same_named(const Block& producer, const Block& consumer);

/// The input and the output by which a wire would pass through the block, if any fit.
struct Passage {
    std::string input;
    std::string output;
};
std::optional<Passage> find_passage(const Diagram& diagram, const Connection& wire, const Block& block);

/// What a new loop around the node most likely carries.
std::vector<Carry> likely_carries(const Block& block, const Udop* udop);

}  // namespace udop::editor
