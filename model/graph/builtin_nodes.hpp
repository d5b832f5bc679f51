#pragma once

#include "model/graph/draft.hpp"

namespace udop {

/// The lower bound on a built-in node's parameter.
std::optional<std::int64_t> least_value(Builtin builtin, std::string_view parameter);

/// Checks a built-in node's parameters and makes the ports that they ask for. ReadNpy reads its header.
void prepare_builtin(Draft& draft, int node, Diagnostics& diagnostics);

/// Whether a built-in node still waits to learn the rank of its tokens.
bool lacks_axes(const Udop& udop);

/// Gives a built-in node's ports their axes, for tokens of this rank. After that it is like any other node.
void give_axes(Draft& draft, int node, int rank);

/// Reports the files that WriteNpy nodes cannot write.
void check_written_files(const Draft& draft, Diagnostics& diagnostics);

}  // namespace udop
