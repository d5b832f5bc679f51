#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/settings.hpp"
#include "model/graph/document.hpp"

namespace udop {

/// Names a graph file's parameters in one use of that file. The top graph's is 0.
using ScopeId = int;

/// The value that the user gave something, in a file or on the command line.
struct Given {
    std::string name;  ///< As `--set` spells it.
    std::string node;
    Term term;  ///< It has no place if it is from the command line.
    ScopeId scope = 0;

    /// The same, for an element of a list.
    [[nodiscard]] Given element(const Json& value) const;
    /// "bad value for smooth.rate: <reason>".
    [[nodiscard]] Diagnostic fault(std::string_view reason, std::string hint = {}) const;
};

/// Lays `--set` over the files. Whatever can be set is claimed once, so what is left over is a mistake.
class Overrides {
public:
    explicit Overrides(const std::vector<Assignment>& assignments);

    /// The name of a node's key or parameter; `node` is empty for the top graph's parameters. Parameters are
    /// claimed first, and a key that one of them hides becomes "<node>.key.<key>".
    std::string claim(const std::string& node, std::string_view key);
    /// The value for a claimed name: the command line's, else the file's.
    [[nodiscard]] std::optional<Given> find(const std::string& name, const std::string& node,
                                            const std::optional<Term>& written, ScopeId scope) const;
    /// Both steps in one.
    std::optional<Given> take(const std::string& node, std::string_view key,
                              const std::optional<Term>& written, ScopeId scope);

    /// Accepts any name under a node that could not be understood.
    void excuse(const std::string& node);
    void report_unclaimed(Diagnostics& diagnostics) const;

private:
    [[nodiscard]] std::string hint_for(const std::string& name) const;

    std::map<std::string, std::string> values_;
    std::set<std::string> claimed_;
};

}  // namespace udop
