#include "model/graph/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/graph/lateness.hpp"
#include "model/graph/liveness.hpp"
#include "model/graph/setting_table.hpp"

namespace udop {
namespace {

/// When an actor first steps. Of two that do so at one time, the one after more hand-overs is later.
struct Start {
    Rational time;
    int handovers = 0;

    auto operator<=>(const Start&) const = default;
};

class BufferSizer {
public:
    BufferSizer(const ActorNetwork& block, const Timing& timing, Draft& draft, Diagnostics& diagnostics)
        : block_(block), timing_(timing), draft_(draft), diagnostics_(diagnostics) {
        for (const GraphActor& actor : block.actors) most_steps_.push_back(actor.most_steps);
        most_steps_ = block.most_steps(most_steps_);
    }

    void run() {
        for (const StrongComponent& component : strong_components(graph_)) {
            const int actor = component.vertices.front();
            postpone(component.vertices);
            if (component.arcs.empty())
                lateness_.visit(actor, starts_[actor].time, has_deadline(actor));
            else
                schedule_cycle(component);
        }
        for (int stream = 0; stream < std::ssize(block_.streams); stream++)
            if (!block_.streams[stream].constant)
                draft_.flow.links[block_.streams[stream].link].capacity = capacity(stream);
        for (int actor = 0; actor < graph_.size(); actor++) fix_rate(actor);
    }

private:
    [[nodiscard]] bool has_deadline(int actor) const {
        return block_.actors[actor].pace == Pace::at_end && most_steps_[actor] != endless;
    }

    /// The time between two of its tokens.
    [[nodiscard]] Rational period(int stream) const {
        return timing_.step[graph_.arcs[stream].to] * block_.streams[stream].take.period;
    }

    /// How long after its producer the stream's consumer must start, at least.
    [[nodiscard]] Rational lag(int index) const {
        const Stream& stream = block_.streams[index];
        const auto [from, to] = graph_.arcs[index];
        const Rational put = has_deadline(from) ? timing_.step[from] * most_steps_[from]
                                                : timing_.beat[from] * stream.put.phase;
        return put - timing_.step[to] * stream.take.phase - period(index) * stream.delay;
    }

    /// Moves each actor's start to when its inputs are ready. Gives whether any moved.
    bool postpone(const std::vector<int>& actors) {
        bool moved = false;
        for (const int actor : actors)
            for (const int input : graph_.arcs_into[actor]) {
                const Start& producer = starts_[graph_.arcs[input].from];
                const Start ready{producer.time + lag(input), producer.handovers + 1};
                moved = moved || ready > starts_[actor];
                starts_[actor] = std::max(starts_[actor], ready);
            }
        return moved;
    }

    /// Each sweep follows one more feedback edge, so starts that move after all have been followed never settle.
    bool settles(const StrongComponent& cycle) {
        const auto feeds_back = [&](int arc) { return graph_.arcs[arc].from >= graph_.arcs[arc].to; };
        for (long sweeps = std::ranges::count_if(cycle.arcs, feeds_back); sweeps >= 0; sweeps--)
            if (!postpone(cycle.vertices)) return true;
        return false;
    }

    /// A steady timetable proves that a cycle runs. Some run without one, in bursts, so those are tried out.
    void schedule_cycle(const StrongComponent& cycle) {
        const auto drifts = [&](int actor) { return lateness_.may_drift(actor); };
        const auto is_steady = [&](int actor) { return block_.actors[actor].pace == Pace::steady; };
        const bool has_timetable = std::ranges::all_of(cycle.vertices, is_steady) && settles(cycle);
        lateness_.visit_cycle(cycle, has_timetable && std::ranges::none_of(cycle.vertices, drifts));
        if (has_timetable) return;
        std::vector<int> starved = find_starved_cycle(block_.part(cycle.arcs));
        for (int& stream : starved) stream = cycle.arcs[stream];
        if (!starved.empty()) report_starved(starved);
    }

    void report_starved(std::vector<int> cycle) {
        const auto longest =
            std::ranges::max_element(cycle, {}, [&](int stream) { return block_.streams[stream].delay; });
        std::ranges::rotate(cycle, std::next(longest));
        const Stream& delayed = block_.streams[cycle.back()];
        const std::string path = block_.describe(cycle, draft_);
        Rational excess;
        bool is_steady = true;
        for (const int stream : cycle) {
            const GraphActor& actor = block_.actors[graph_.arcs[stream].from];
            if (actor.pace == Pace::at_end)
                return diagnostics_.add(draft_.about_link(
                    delayed.link,
                    fmt::format("the cycle {} waits for itself: {} emits only once its input has ended", path,
                                actor.name),
                    "move the Collect out of the cycle"));
            is_steady = is_steady && actor.pace == Pace::steady && !block_.streams[stream].constant;
            excess = excess + lag(stream);
        }
        const long enough = (excess / period(cycle.back()) + delayed.delay + 1).floor();
        diagnostics_.add(draft_.about_link(
            delayed.link,
            fmt::format("the cycle {} runs out of tokens: a delay of {} is too little", path, delayed.delay),
            is_steady ? fmt::format("a delay of {} on this edge is enough", enough)
                      : "raise the delay on this edge"));
    }

    long capacity(int stream) {
        const auto [from, to] = graph_.arcs[stream];
        const long length = std::clamp(block_.tokens_after(stream, most_steps_[from]), 1L, unbounded);
        const std::set<Lateness::Kind> imbalance = lateness_.imbalance(stream);
        if (imbalance.empty()) {
            const Rational wait = starts_[to].time - starts_[from].time - lag(stream);
            return std::min((wait / period(stream) + 1).floor(), length);
        }
        if (length == unbounded && block_.streams[stream].expected == endless)
            warn_unbounded(stream, imbalance);
        return length;
    }

    /// Gaps get no warning: any kernel that returns a status might leave one, and most never do.
    void warn_unbounded(int stream, const std::set<Lateness::Kind>& imbalance) {
        const int link = block_.streams[stream].link;
        const std::string edge = "the edge to " + draft_.input_name(draft_.flow.links[link].to);
        if (imbalance.contains(Lateness::Kind::stream_end))
            diagnostics_.add(as_warning(draft_.about_link(
                link, edge + " must hold its whole stream, since another input waits for a Collect",
                "nothing bounds the memory for that; give the source a count, or put a Take before the "
                "Collect")));
        else if (imbalance.contains(Lateness::Kind::rate_join))
            diagnostics_.add(
                as_warning(draft_.about_link(link, edge + " may have to hold any number of tokens",
                                             "the rates at this join are known only at run time, and what "
                                             "one input has in excess piles up")));
    }

    /// Where an actor only starts or ends the block, and has no limit, its rate is the same to all the others.
    void fix_rate(int actor) {
        const bool is_inside = !graph_.arcs_into[actor].empty() && !graph_.arcs_out_of[actor].empty();
        if (!is_inside && block_.actors[actor].most_steps == endless) return;
        for (const int setting : block_.actors[actor].rate_settings)
            fix_setting(draft_.flow.settings, setting,
                        "it decides the buffers around " + block_.actors[actor].name);
    }

    const ActorNetwork& block_;
    const Digraph& graph_ = block_.graph;
    const Timing& timing_;
    Draft& draft_;
    Diagnostics& diagnostics_;
    std::vector<Start> starts_ = std::vector<Start>(block_.actors.size());
    Lateness lateness_{block_, timing_};
    std::vector<long> most_steps_;
};

}  // namespace

void size_buffers(const ActorNetwork& block, const Timing& timing, Draft& draft, Diagnostics& diagnostics) {
    BufferSizer(block, timing, draft, diagnostics).run();
}

}  // namespace udop
