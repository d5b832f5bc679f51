#pragma once

#include <set>
#include <string>
#include <vector>

#include "editor/session/session.hpp"

namespace udop::editor {

/// The outputs whose tokens the next run keeps. They are no part of the graph.
class Probes {
public:
    explicit Probes(Session& session) : session_(session) {}

    /// "step.coarse.next": the output of a plain node behind a wire on view. Empty if there is none yet.
    [[nodiscard]] std::string source_of(const Connection& wire) const;
    [[nodiscard]] bool is_on(const Connection& wire) const;
    /// Gives whether the wire is probed now.
    bool toggle(const Connection& wire);
    void add(const std::vector<std::string>& outputs) { outputs_.insert(outputs.begin(), outputs.end()); }

    /// Leaves out those that the graph has no more.
    [[nodiscard]] std::vector<std::string> outputs() const;

private:
    [[nodiscard]] std::string trace(const std::string& prefix, const End& output) const;

    Session& session_;
    std::set<std::string> outputs_;
};

}  // namespace udop::editor
