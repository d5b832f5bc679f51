#include "scheduler/anneal.hpp"

#include <cmath>

#include "scheduler/moves.hpp"

namespace udop {

Scored anneal(const Problem& problem, const Costs& costs, const Schedule& first) {
    constexpr long moves_per_node = 6000, fewest_moves_per_node = 20, most_effort = 150'000'000, rounds = 12;
    // A move that makes the run longer by this fraction is kept about one time in three.
    constexpr double hottest = 0.6, hot = 0.15, warm = 0.03, coldest = 0.008;

    Scorer scorer(problem, first);
    Scored best{first, scorer.score()};
    RandomMoves moves(problem, costs, scorer);
    const long affordable = most_effort / scorer.effort();
    if (affordable < fewest_moves_per_node * moves.movable_nodes()) return best;
    const long steps = std::min(moves_per_node * moves.movable_nodes(), affordable) / rounds;

    for (long round = 0; round < rounds && steps > 0; round++) {
        // The last round stays near the best so far, and every other one of the rest forgets where it was.
        const bool last = round + 1 == rounds;
        for (int node = 0; node < problem.node_count() && last; node++)
            scorer.change(node, best.schedule.choices[node], best.schedule.workers[node]);
        scorer.keep_if_beats({never, never});
        double temperature = last ? warm : round % 2 == 0 ? hot : hottest;
        const double cooling = std::pow(coldest / temperature, 1 / static_cast<double>(steps));
        for (long step = 0; step < steps; step++) {
            temperature *= cooling;
            Score bar = scorer.score();
            bar.seconds *= 1 - temperature * std::log(moves.fraction());
            if (!moves.propose())
                scorer.undo();
            else if (scorer.keep_if_beats(bar) && scorer.score().beats(best.score))
                best = {scorer.schedule(), scorer.score()};
        }
    }
    return best;
}

}  // namespace udop
