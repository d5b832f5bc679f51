#pragma once

#include "cltrace/report/folding.hpp"

namespace udop::cltrace {

/// An application for udop-editor, with a node for each group that moves data, and an edge for each true dependence.
struct ExportedGraph {
    std::string graph;
    std::string kernels;  ///< Its UDOPs. Their kernels are for the user to write.
};

inline constexpr const char* exported_kernels_name = "kernels.c";

ExportedGraph export_graph(const Analysis& analysis, const Folding& folding);

}  // namespace udop::cltrace
