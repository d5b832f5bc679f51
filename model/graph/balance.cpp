#include "model/graph/balance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace udop {
namespace {

/// Durations that are known relative to one another within each group.
class Clocks {
public:
    explicit Clocks(int count) : ticks_(count, 1) {
        for (int clock = 0; clock < count; clock++) {
            group_of_.push_back(clock);
            groups_.push_back({clock});
        }
    }

    [[nodiscard]] const Rational& tick(int clock) const { return ticks_[clock]; }

    /// Makes `ratio` ticks of `a` last as long as one of `b`. False if they were already tied otherwise.
    bool tie(int a, const Rational& ratio, int b) {
        const int kept = group_of_[a];
        const int joining = group_of_[b];
        if (kept == joining) return ticks_[a] * ratio == ticks_[b];
        if (groups_[kept].size() < groups_[joining].size()) return tie(b, 1 / ratio, a);
        const Rational scale = ticks_[a] * ratio / ticks_[b];
        for (const int clock : groups_[joining]) {
            ticks_[clock] = ticks_[clock] * scale;
            group_of_[clock] = kept;
            groups_[kept].push_back(clock);
        }
        return true;
    }

private:
    std::vector<Rational> ticks_;
    std::vector<int> group_of_;
    std::vector<std::vector<int>> groups_;
};

/// Windows on one output see the same rows, however many each token has.
std::vector<int> find_leaders(const ActorNetwork& block, const Dataflow& flow) {
    std::map<std::pair<PortRef, long>, int> windows;
    std::vector<int> leaders;
    for (int actor = 0; actor < block.graph.size(); actor++) {
        leaders.push_back(actor);
        if (block.actors[actor].pace != Pace::varying || block.actors[actor].loop != none) continue;
        for (const int input : block.graph.arcs_into[actor])
            if (const Link& link = flow.links[block.streams[input].link]; !link.constant)
                leaders.back() = windows.try_emplace({link.from, link.delay}, actor).first->second;
    }
    return leaders;
}

/// Two paths from one actor to one join.
struct Fork {
    std::string first;
    std::string second;
};

/// The first path ends with `stream`, and the second with another stream that `follow` accepts.
std::optional<Fork> find_fork(const ActorNetwork& block, int stream, const std::function<bool(int)>& follow,
                              const Draft& draft) {
    const auto [producer, join] = block.graph.arcs[stream];
    const Upstream own(block.graph, {producer}, follow);
    const Upstream others(block.graph, {join}, follow);
    for (const int actor : others.nearest_first()) {
        if (actor == join || !own.contains(actor)) continue;
        std::vector<int> path = own.path_from(actor);
        path.push_back(stream);
        return Fork{block.describe(path, draft), block.describe(others.path_from(actor), draft)};
    }
    return std::nullopt;
}

std::string tokens(long count) { return fmt::format("{} token{}", count, count == 1 ? "" : "s"); }

/// `surplus` is how many tokens the stream brings for each that the streams tied so far let its consumer take.
Diagnostic about_conflict(const ActorNetwork& block, int stream, const Rational& surplus,
                          const std::vector<bool>& tied, const Draft& draft) {
    const auto [producer, join] = block.graph.arcs[stream];
    const int link = block.streams[stream].link;
    const auto follow = [&](int arc) { return tied[arc]; };
    const std::string brought =
        fmt::format("{} for every {}", tokens(surplus.numerator()), surplus.denominator());
    if (const Upstream upstream(block.graph, {producer}, follow); upstream.contains(join)) {
        std::vector<int> cycle = upstream.path_from(join);
        cycle.push_back(stream);
        return draft.about_link(link,
                                fmt::format("unequal rates in the cycle {}: it brings back {} that it takes",
                                            block.describe(cycle, draft), brought),
                                "the rate changes on a cycle must cancel out");
    }
    const std::optional<Fork> fork = find_fork(block, stream, follow, draft);
    const std::string& name = block.actors[join].name;
    if (!fork)
        return draft.about_link(link,
                                fmt::format("unequal rates at {}: {} brings {} that {} can take", name,
                                            block.describe({stream}, draft), brought, name),
                                "another join already ties the rates of the same sources");
    return draft.about_link(
        link,
        fmt::format("unequal rates at {}: {} brings {} that {} brings", name, fork->first, brought,
                    fork->second),
        R"(change the rate on both paths alike, or make an edge "constant" to use its first token only)");
}

/// Those of earlier joins first, and feedback last, so that a conflict shows where a reader looks for it.
std::vector<int> tying_order(const ActorNetwork& block) {
    std::vector<int> order;
    for (const bool feeds_back : {false, true})
        for (int actor = 0; actor < block.graph.size(); actor++)
            for (const int input : block.graph.arcs_into[actor])
                if (!block.streams[input].constant && (block.graph.arcs[input].from >= actor) == feeds_back)
                    order.push_back(input);
    return order;
}

}  // namespace

std::optional<Timing> balance(const ActorNetwork& block, const Draft& draft, Diagnostics& diagnostics) {
    const int actors = block.graph.size();
    Timing timing{.leader = find_leaders(block, draft.flow)};
    const auto output_clock = [&](int actor) {
        return block.actors[actor].pace == Pace::steady ? actor : actors + timing.leader[actor];
    };
    Clocks clocks(2 * actors);
    std::vector<bool> tied(block.streams.size());
    for (const int stream : tying_order(block)) {
        const auto [from, to] = block.graph.arcs[stream];
        const Rational ratio = block.streams[stream].put.period / block.streams[stream].take.period;
        tied[stream] = clocks.tie(output_clock(from), ratio, to);
        if (tied[stream]) continue;
        const Rational surplus = clocks.tick(to) / (clocks.tick(output_clock(from)) * ratio);
        diagnostics.add(about_conflict(block, stream, surplus, tied, draft));
        return std::nullopt;
    }
    for (int actor = 0; actor < actors; actor++) {
        timing.step.push_back(clocks.tick(actor));
        timing.beat.push_back(clocks.tick(output_clock(actor)));
    }
    return timing;
}

bool check_collects(const ActorNetwork& block, const Draft& draft, Diagnostics& diagnostics) {
    std::vector<bool> puts_one(block.actors.size());
    for (int actor = 0; actor < block.graph.size(); actor++) {
        int single = none;
        int many = none;
        for (const int input : block.graph.arcs_into[actor]) {
            const Stream& stream = block.streams[input];
            if (stream.constant || stream.delay > 0) continue;
            if (puts_one[block.graph.arcs[input].from])
                single = input;
            else if (stream.expected > 1)
                many = input;
        }
        const GraphActor& self = block.actors[actor];
        const bool is_plain =
            self.pace == Pace::steady && self.output.period == 1 && !draft.flow.nodes[self.node].builtin;
        puts_one[actor] = self.pace == Pace::at_end || (is_plain && single != none);
        if (single == none || many == none) continue;

        const auto follow = [&](int arc) {
            return block.graph.arcs[arc].to == actor ? arc == many : !block.streams[arc].constant;
        };
        const std::optional<Fork> fork = find_fork(block, single, follow, draft);
        if (!fork) continue;
        diagnostics.add(draft.about_link(
            block.streams[single].link,
            fmt::format("unequal rates at {}: {} brings 1 token in all, but {} brings a stream", self.name,
                        fork->first, fork->second),
            R"(make this edge "constant" to use its token for the whole stream)"));
        return false;
    }
    return true;
}

}  // namespace udop
