#include "model/graph/lateness.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace udop {

Lateness::Lateness(const ActorNetwork& block, const Timing& timing)
    : block_(block),
      timing_(timing),
      at_inputs_(block.actors.size(), stored({})),
      at_outputs_(at_inputs_),
      is_unsteady_(block.actors.size()) {}

int Lateness::fresh(Kind kind) {
    kinds_.push_back(kind);
    return static_cast<int>(kinds_.size()) - 1;
}

Lateness::Causes Lateness::stored(std::vector<int> causes) {
    constexpr std::size_t most_causes = 1 << 25;
    const auto [set, is_new] = sets_.insert(std::move(causes));
    if (is_new) stored_causes_ += set->size();
    if (stored_causes_ > most_causes) throw std::overflow_error("too many causes of lateness");
    return &*set;
}

Lateness::Causes Lateness::with(Causes causes, int added) {
    if (std::ranges::binary_search(*causes, added)) return causes;
    std::vector<int> more = *causes;
    more.insert(std::ranges::lower_bound(more, added), added);
    return stored(std::move(more));
}

Lateness::Causes Lateness::gather(const std::vector<int>& inputs) {
    std::set<Causes> distinct;
    for (const int input : inputs) distinct.insert(at_outputs_[block_.graph.arcs[input].from]);
    if (distinct.size() == 1) return *distinct.begin();
    std::set<int> all;
    std::set<std::vector<int>> rates;
    for (const Causes causes : distinct) {
        all.insert(causes->begin(), causes->end());
        std::vector<int> rate;
        std::ranges::copy_if(*causes, std::back_inserter(rate),
                             [&](int cause) { return kinds_[cause] == Kind::rate; });
        rates.insert(std::move(rate));
    }
    if (rates.size() > 1) all.insert(fresh(Kind::rate_join));
    return stored({all.begin(), all.end()});
}

bool Lateness::may_drift(int actor) const {
    // With no input in the block, it is the clock that the block's other actors follow.
    return !block_.graph.arcs_into[actor].empty() &&
           (block_.actors[actor].pace != Pace::steady || block_.actors[actor].drops_gaps);
}

int Lateness::own_cause(int actor, const Rational& start) {
    const GraphActor& self = block_.actors[actor];
    const Causes before = at_inputs_[actor];
    decltype(shared_)::key_type key;
    if (self.pace == Pace::at_end) {
        const auto ends =
            std::ranges::count(*before, Kind::stream_end, [&](int cause) { return kinds_[cause]; });
        key = {Kind::stream_end, static_cast<int>(ends), {}, 0, 0};
    } else if (self.pace == Pace::varying) {
        key = {Kind::rate, timing_.leader[actor], {}, 0, 0};
    } else if (self.loop == none) {
        key = {Kind::gaps, block_.streams[block_.graph.arcs_into[actor].front()].gaps, before, start,
               timing_.step[actor]};
    } else {
        return fresh(Kind::gaps);
    }
    const auto [cause, is_new] = shared_.try_emplace(key);
    if (is_new) cause->second = fresh(std::get<Kind>(key));
    return cause->second;
}

void Lateness::visit(int actor, const Rational& start, bool has_deadline) {
    at_outputs_[actor] = at_inputs_[actor] = gather(block_.graph.arcs_into[actor]);
    if (may_drift(actor) && !has_deadline)
        at_outputs_[actor] = with(at_inputs_[actor], own_cause(actor, start));
}

void Lateness::visit_cycle(const StrongComponent& cycle, bool is_steady) {
    std::vector<int> entries;
    for (const int actor : cycle.vertices)
        for (const int input : block_.graph.arcs_into[actor])
            if (!std::ranges::binary_search(cycle.arcs, input)) entries.push_back(input);
    Causes causes = gather(entries);
    if (!is_steady) causes = with(causes, fresh(Kind::feedback));
    for (const int actor : cycle.vertices) {
        at_outputs_[actor] = at_inputs_[actor] = causes;
        is_unsteady_[actor] = !is_steady;
    }
}

std::set<Lateness::Kind> Lateness::imbalance(int stream) const {
    const auto [from, to] = block_.graph.arcs[stream];
    std::set<Kind> kinds;
    if (is_unsteady_[from]) kinds.insert(Kind::feedback);
    if (at_inputs_[to] == at_outputs_[from]) return kinds;
    std::vector<int> others;
    std::ranges::set_difference(*at_inputs_[to], *at_outputs_[from], std::back_inserter(others));
    for (const int cause : others) kinds.insert(kinds_[cause]);
    return kinds;
}

}  // namespace udop
