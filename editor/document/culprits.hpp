#pragma once

#include <map>
#include <optional>
#include <string>

#include "editor/document/diagram.hpp"

namespace udop::editor {

/// What a diagnostic is about in one scope. Both are empty if it is about nothing there.
struct Culprit {
    std::string node;
    std::optional<Connection> wire;
};

/// Finds culprits by a diagnostic's place in the scope's file, or else by the node that it names.
class Culprits {
public:
    Culprits(const Json& graph, Scope scope);

    [[nodiscard]] Culprit of(const Diagnostic& diagnostic) const;

private:
    struct Stretch {
        std::size_t end;
        Culprit culprit;
    };

    Scope scope_;
    std::map<std::size_t, Stretch> stretches_;  ///< By their first bytes.
    mutable std::map<const SourceFile*, bool> is_own_file_;
};

/// The use of a graph file that the diagnostic's place is in. Nothing if that is in no
/// graph file, as for a kernel's source.
std::optional<Scope> scope_of(const Diagnostic& diagnostic, const std::filesystem::path& root,
                              const Survey& survey);

/// Adds what a compiler or a run reported, unless the survey has it or its file has changed since. One that
/// lies in a kernel gets the name of a node that uses it.
void add_run_problems(Survey& survey, const std::vector<Diagnostic>& problems, const UnsavedFiles& unsaved);

}  // namespace udop::editor
