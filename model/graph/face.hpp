#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/graph/draft.hpp"

namespace udop {

/// A node or a subgraph as the graph around it sees it: each port stands for ports of flattened nodes.
struct Face {
    struct Port {
        std::string name;
        std::vector<PortRef> ends;  ///< Several only for a subgraph's input, and none after an error.
        std::optional<Place> fed_at;
    };

    /// In their order, and by name, since a Merge may have thousands.
    class Ports {
    public:
        void add(Port port);
        [[nodiscard]] const std::vector<Port>& all() const { return all_; }
        /// Null if there is none of this name.
        Port* find(const std::string& port);

    private:
        std::vector<Port> all_;
        std::map<std::string, std::size_t> index_;
    };

    std::string name;
    Place place;
    Ports inputs;
    Ports outputs;
    std::vector<std::string> idle_inputs;  ///< Parameters that could have taken an edge.
    bool is_known = true;                  ///< If not, its ports are a mystery, and an error has said why.
    bool has_misnamed = false;  ///< An edge named an input that it lacks, and probably meant an unfed one.

    /// Each reports a name that is no such port, and gives null.
    Port* input(const Name& port, Diagnostics& diagnostics);
    Port* output(const Name& port, Diagnostics& diagnostics);
};

Face face_of_node(const Draft& draft, int node);

}  // namespace udop
