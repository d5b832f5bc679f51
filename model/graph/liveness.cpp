#include "model/graph/liveness.hpp"

#include <algorithm>

namespace udop {
namespace {

constexpr long most_moves = 2'000'000;

class Rehearsal {
public:
    explicit Rehearsal(const ActorNetwork& network) : network_(network), steps_(network.actors.size(), 0) {}

    std::vector<int> run() {
        bool moved = true;
        for (long moves = 0; moved && moves < most_moves; moves += std::ssize(network_.streams))
            moved = advance();
        std::vector<bool> seen(steps_.size());
        for (int actor = 0; actor < network_.graph.size(); actor++)
            if (std::vector<int> cycle = follow_waits(actor, seen); !cycle.empty()) return cycle;
        return {};
    }

private:
    /// How many steps the stream's consumer has tokens for.
    [[nodiscard]] long allowance(int index) const {
        const Stream& stream = network_.streams[index];
        const int producer = network_.graph.arcs[index].from;
        long made = stream.put.tokens_after(steps_[producer]);
        if (network_.actors[producer].pace == Pace::varying && steps_[producer] > 0) made = endless;
        if (network_.actors[producer].pace == Pace::at_end) made = 0;
        return stream.take.steps_with(stream.constant && made > 0 ? endless : add_counts(made, stream.delay));
    }

    bool advance() {
        bool moved = false;
        for (int actor = 0; actor < network_.graph.size(); actor++) {
            long steps = endless;
            for (const int input : network_.graph.arcs_into[actor]) steps = std::min(steps, allowance(input));
            moved = moved || steps != steps_[actor];
            steps_[actor] = steps;
        }
        return moved;
    }

    [[nodiscard]] int awaited_input(int actor) const {
        for (const int input : network_.graph.arcs_into[actor])
            if (steps_[actor] != endless && allowance(input) == steps_[actor]) return input;
        return none;
    }

    std::vector<int> follow_waits(int actor, std::vector<bool>& seen) const {
        std::vector<int> waits;
        while (!seen[actor]) {
            seen[actor] = true;
            const int input = awaited_input(actor);
            if (input == none) return {};
            waits.push_back(input);
            actor = network_.graph.arcs[input].from;
        }
        const auto first =
            std::ranges::find_if(waits, [&](int input) { return network_.graph.arcs[input].to == actor; });
        return {waits.rbegin(), std::make_reverse_iterator(first)};
    }

    const ActorNetwork& network_;
    std::vector<long> steps_;
};

}  // namespace

std::vector<int> find_starved_cycle(const ActorNetwork& network) { return Rehearsal(network).run(); }

}  // namespace udop
