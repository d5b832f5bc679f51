#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/digraph.hpp"
#include "model/graph/draft.hpp"
#include "model/graph/rational.hpp"

namespace udop {

/// A number of tokens or steps that has no known end.
inline constexpr long endless = std::numeric_limits<long>::max();

/// When an actor touches a stream: token k at step ⌊phase + k × period⌋. A step is one firing, which for a
/// Merge is one token passed on.
struct StreamTap {
    Rational period = 1;
    Rational phase = 0;

    /// How many tokens the first `steps` steps put on an output.
    [[nodiscard]] long tokens_after(long steps) const;
    /// How many steps this many tokens on an input are enough for.
    [[nodiscard]] long steps_with(long tokens) const;
};

/// How an actor's outputs keep up with its steps.
enum class Pace {
    steady,   ///< As their taps say.
    varying,  ///< Their taps count something that only the run knows, such as the rows of open tokens.
    at_end,   ///< One token after the last step.
};

/// What takes and puts tokens: a node outside all loops, or an outermost loop.
struct GraphActor {
    std::string name;
    int node = none;  ///< It stands for the nodes [node, end_node).
    int end_node = none;
    int loop = none;
    Pace pace = Pace::steady;
    StreamTap output;
    long most_steps = endless;       ///< For Take, and for an actor whose inputs are all constant.
    long source_count = endless;     ///< For a source, as far as it is known now. It may change at launch.
    bool emits_tail = false;         ///< A Window that may put one more token at the end.
    bool drops_gaps = false;         ///< A gap makes it put fewer tokens than its tap says.
    std::vector<int> rate_settings;  ///< The settings behind these numbers that the launch could change.
};

/// A link between actors.
struct Stream {
    int link = none;
    StreamTap put;
    StreamTap take;
    long delay = 0;
    bool constant = false;
    long expected = endless;  ///< How many tokens its producer makes in a run, as far as that is known now.
    /// Streams with one number here have their gaps at the same indices. It is `none` if there can be none.
    int gaps = none;
};

/// The actors and streams of a checked graph. Each actor is a vertex, and each stream an arc.
struct ActorNetwork {
    std::vector<GraphActor> actors;
    std::vector<Stream> streams;
    Digraph graph;

    /// The network of these streams alone, in rising order, and of their actors.
    [[nodiscard]] ActorNetwork part(const std::vector<int>& chosen) const;
    /// "read -> blur -> write.in", for streams that follow one another.
    [[nodiscard]] std::string describe(const std::vector<int>& path, const Draft& draft) const;
    /// The tokens that a stream's producer has made after this many steps, at most.
    [[nodiscard]] long tokens_after(int stream, long steps) const;
    /// The most steps that each actor makes, given that for each on its own account.
    [[nodiscard]] std::vector<long> most_steps(std::vector<long> limits) const;
};

/// An actor comes after those that feed it, except over a delay.
ActorNetwork make_network(const Draft& draft);

/// The sum, or `endless`.
long add_counts(long a, long b);

}  // namespace udop
