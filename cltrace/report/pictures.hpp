#pragma once

#include "cltrace/report/folding.hpp"

// The three graphs, in Graphviz's language.
namespace udop::cltrace {

struct PictureOptions {
    bool true_only = false;
    bool by_queue = false;
    std::string kernel;  ///< If given, the data graph has only its launches and their neighbours.
};

struct Picture {
    std::string name;
    std::string title;
    std::string legend;
    std::string dot;
    std::size_t size = 0;  ///< Nodes and edges.
    std::string svg;
};

std::vector<Picture> draw_pictures(const Analysis& analysis, const Folding& folding,
                                   const PictureOptions& options);

}  // namespace udop::cltrace
