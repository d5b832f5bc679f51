#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "model/graph/balance.hpp"

namespace udop {

/// Tracks why actors may fall behind their timetable by more than any number that is known when compiling.
/// Actors with the same causes fall behind together, so a finite buffer between them is enough.
class Lateness {
public:
    enum class Kind {
        gaps,        ///< A Window skipped gaps, or a loop with `every` was cut short by one.
        stream_end,  ///< A Collect waits for it.
        rate,        ///< A pace varies. This alone can also make tokens early.
        rate_join,   ///< A join waits for whichever of its inputs is slower.
        feedback,    ///< A cycle runs, but keeps no steady timetable.
    };

    Lateness(const ActorNetwork& block, const Timing& timing);

    /// Each actor must be visited once, after those that feed it. `start` is when it first steps.
    /// `has_deadline` says of a Collect that its stream ends after a known number of tokens.
    void visit(int actor, const Rational& start, bool has_deadline);
    void visit_cycle(const StrongComponent& cycle, bool is_steady);

    /// Whether the actor adds a cause of its own to its outputs.
    [[nodiscard]] bool may_drift(int actor) const;
    /// Whether the stream's producer may get ahead of its consumer without limit, and why.
    [[nodiscard]] std::set<Kind> imbalance(int stream) const;

private:
    /// A set of causes, in rising order. Each set is stored once, since long runs of actors have the same.
    using Causes = const std::vector<int>*;

    int fresh(Kind kind);
    /// Throws std::overflow_error once the sets take too much memory.
    Causes stored(std::vector<int> causes);
    Causes with(Causes causes, int added);
    Causes gather(const std::vector<int>& inputs);
    int own_cause(int actor, const Rational& start);

    const ActorNetwork& block_;
    const Timing& timing_;
    std::vector<Kind> kinds_;
    std::set<std::vector<int>> sets_;
    std::size_t stored_causes_ = 0;
    std::vector<Causes> at_inputs_;
    std::vector<Causes> at_outputs_;
    std::vector<bool> is_unsteady_;
    /// The causes that several actors may share, by all that makes them act alike.
    std::map<std::tuple<Kind, int, Causes, Rational, Rational>, int> shared_;
};

}  // namespace udop
