#include "runtime/loop_runner.hpp"

#include <algorithm>

#include "runtime/replay.hpp"
#include "runtime/stopwatch.hpp"

namespace udop {
namespace {

/// The loop directly inside `loop` that holds the node, if there is one.
int child_loop_around(const Dataflow& flow, int node, int loop) {
    int child = none;
    for (int around = flow.nodes[node].loop; around != loop; around = flow.loops[around].parent)
        child = around;
    return child;
}

bool evaluate_until(const Loop& loop, const std::vector<Value>& variables, long iteration) {
    const Lookup lookup = [&](std::string_view name) -> std::optional<Value> {
        const auto found = std::ranges::find(loop.variables, name, &LoopVariable::name);
        if (found != loop.variables.end()) return variables[found - loop.variables.begin()];
        return name == "iteration" ? std::optional<Value>(iteration) : std::nullopt;
    };
    try {
        return as_bool(loop.until->evaluate(lookup));
    } catch (const Error& error) {
        throw Error("loop '" + loop.name + "' cannot test its until condition after iteration " +
                    std::to_string(iteration) + ": " + error.what());
    }
}

}  // namespace

LoopRunner::LoopRunner(const Site& site, Crew& crew, NodeRunners& nodes, int loop, int lane)
    : site_(site),
      crew_(crew),
      nodes_(nodes),
      index_(loop),
      loop_(site.flow().loops[loop]),
      replay_memory_(Replay::memory_for(site, nodes, loop, lane)) {
    add_steps(lane);
    add_transfers(lane);
}

void LoopRunner::add_steps(int lane) {
    for (int node = loop_.first_node; node < loop_.end_node; node = steps_.back().end_node) {
        Step& step = steps_.emplace_back(Step{.first_node = node, .end_node = node + 1});
        const int child = child_loop_around(site_.flow(), node, index_);
        if (child != none) {
            step.end_node = site_.flow().loops[child].end_node;
            step.inner_loop = std::make_unique<LoopRunner>(site_, crew_, nodes_, child, lane);
        } else if (const Fusion* fusion = site_.layout.fusion_of(node)) {
            step.end_node = fusion->end_node;
            most_steps_ = fusion->tiling.depth;
            FusedRunner::Until until;
            if (loop_.until && most_steps_ > 1)
                until = [this](long iteration) { return has_converged(iteration); };
            step.fused = std::make_unique<FusedRunner>(site_, nodes_, *fusion, std::move(until));
        } else if (!nodes_.at(node).has_tapped_scalar()) {
            most_steps_ = site_.program().stages[node].steps;
        }
    }
}

void LoopRunner::add_transfers(int lane) {
    for (Step& step : steps_) {
        for (int node = step.first_node; node < step.end_node; node++) {
            for (const int index : site_.layout.links_from(node)) {
                const Link& link = site_.flow().links[index];
                if (link.loop != index_ || site_.layout.is_fused(link)) continue;
                Ferry* ferry = &ferries_.emplace_back(site_, index, lane);
                (link.carry ? step.carries : step.transfers).push_back(ferry);
                if (link.carry) carries_.push_back(ferry);
            }
        }
    }
}

Task<Token::Kind> LoopRunner::run(long firing, const Snapshot& snapshot) {
    Token::Kind kind = Token::Kind::data;
    for (long iteration = 0;; iteration++) {
        if (may_replay_from(iteration)) kind = co_await fast_forward(firing, iteration);
        if (kind != Token::Kind::data) break;
        const Moment moment{firing, iteration, steps_from(iteration)};
        kind = co_await iterate(moment);
        iteration += (steps_.front().fused ? steps_.front().fused->steps_made() : moment.steps) - 1;
        tell_feeds(&Feed::end_iteration);
        show_progress(iteration);
        if (kind != Token::Kind::data) break;
        const bool last = co_await is_last(firing, iteration);
        if (last) break;

        if (loop_.every != none && (iteration + 1) % setting(loop_.every) == 0) {
            const bool wanted = co_await snapshot();
            if (!wanted) kind = Token::Kind::end;
            if (!wanted) break;
        }
        co_await move_tokens(carries_, firing, iteration);
        co_await Core::current().take_turns();
    }
    for (Ferry& ferry : ferries_)
        if (ferry.is_under_way()) co_await ferry.discard();
    tell_feeds(&Feed::end_loop);
    co_return kind;
}

long LoopRunner::steps_from(long iteration) const {
    if (most_steps_ == 1) return 1;
    long steps = most_steps_;
    if (loop_.count != none) steps = std::min(steps, setting(loop_.count) - iteration);
    if (loop_.every != none) steps = std::min(steps, setting(loop_.every) - iteration % setting(loop_.every));
    const std::optional<Trial>& trial = site_.program().trial;
    if (trial) steps = std::min(steps, trial->iterations - iteration);
    // A pass that overshoots is lost, so passes grow as the loop goes on.
    constexpr long iterations_for_a_step = 4;
    if (loop_.until && !trial) steps = std::min(steps, iteration / iterations_for_a_step);
    return std::max(steps, 1L);
}

// A plain pass has all its steps, and is followed by neither a snapshot nor the loop's end.
long LoopRunner::plain_passes_from(long iteration) const {
    long left = setting(loop_.count) - iteration;
    if (loop_.every != none) left = std::min(left, setting(loop_.every) - iteration % setting(loop_.every));
    return (left - 1) / most_steps_;
}

bool LoopRunner::may_replay_from(long iteration) const {
    // The first passes fetch the inputs and load the kernels. Another program on the GPU may spoil an attempt.
    constexpr long warming_passes = 2, most_attempts = 3;
    return replay_memory_ != nullptr && failed_replays_ < most_attempts &&
           iteration >= warming_passes * most_steps_ && plain_passes_from(iteration) >= Replay::fewest_passes;
}

Task<Token::Kind> LoopRunner::fast_forward(long firing, long& iteration) {
    Replay replay(*replay_memory_, nodes_, loop_, most_steps_);
    while (replay.is_recording()) {
        const Token::Kind kind = co_await iterate({firing, iteration, most_steps_});
        tell_feeds(&Feed::end_iteration);
        if (kind != Token::Kind::data) co_return kind;
        iteration += most_steps_;
        co_await move_tokens(carries_, firing, iteration - 1);
        replay.end_pass();
    }
    failed_replays_ = replay.is_ready() ? 0 : failed_replays_ + 1;
    while (replay.is_ready()) {
        const long passes = replay.play(plain_passes_from(iteration));
        if (passes == 0) break;
        iteration += passes * most_steps_;
        show_progress(iteration - 1);
        co_await Core::current().take_turns();
    }
    co_return Token::Kind::data;
}

void LoopRunner::show_progress(long iteration) {
    loop_.parent == none ? crew_.odometer().end_iteration(iteration) : crew_.odometer().step();
}

Task<Token::Kind> LoopRunner::iterate(Moment moment) {
    const long firing = moment.firing, iteration = moment.iteration + moment.steps - 1;
    const Snapshot no_snapshot;
    for (Step& step : steps_) {
        std::vector<Ferry*> due;
        if (!crew_.is_alone()) {
            std::ranges::copy_if(step.transfers, back_inserter(due),
                                 [&](Ferry* ferry) { return is_due(*ferry); });
            if (!reaches_count(iteration)) due.insert(due.end(), step.carries.begin(), step.carries.end());
        }
        Task<Token::Kind> work = step.inner_loop ? step.inner_loop->run(firing, no_snapshot)
                                 : step.fused    ? step.fused->fire(moment, due)
                                                 : nodes_.at(step.first_node).fire(moment, due);
        const Token::Kind kind = co_await work;
        if (kind != Token::Kind::data) co_return kind;
        co_await move_tokens(step.transfers, firing, iteration);
    }
    co_return Token::Kind::data;
}

bool LoopRunner::is_due(const Ferry& ferry) const {
    const Link& link = ferry.link();
    return link.carry || nodes_.at(link.to.node).feed(link.to.port).wants_token();
}

Task<> LoopRunner::move_tokens(const std::vector<Ferry*>& ferries, long firing, long iteration) {
    for (Ferry* ferry : ferries) {
        if (!is_due(*ferry) || ferry->is_under_way()) continue;
        NodeRunner& producer = nodes_.at(ferry->link().from.node);
        const int port = ferry->link().from.port;
        co_await producer.settle(port);
        const Stopwatch stopwatch;
        co_await ferry->make_room(producer.output(port).shape);
        ferry->cast_off(producer.output(port));
        producer.charge(stopwatch.seconds());
    }
    for (Ferry* ferry : ferries) {
        if (!ferry->is_under_way()) continue;
        const Link& link = ferry->link();
        const Stopwatch stopwatch;
        const TracedWait wait(crew_.waits(), link.to.node, firing, iteration);
        const NodeRunner& producer = nodes_.at(link.from.node);
        Token token = co_await ferry->receive(producer.output(link.from.port));
        InputPtr input = make_input(std::move(token), producer.rim(link.from.port));
        NodeRunner& consumer = nodes_.at(link.to.node);
        Feed& feed = consumer.feed(link.to.port);
        link.carry ? feed.carry(index_, std::move(input)) : feed.put(std::move(input));
        consumer.charge(stopwatch.seconds());
    }
}

bool LoopRunner::reaches_count(long iteration) const {
    return loop_.count != none && iteration + 1 >= setting(loop_.count);
}

Task<bool> LoopRunner::is_last(long firing, long iteration) {
    bool converged = false;
    if (loop_.until) converged = co_await has_converged(iteration);
    const std::optional<Trial>& trial = site_.program().trial;
    if (converged || (trial && iteration + 1 >= trial->iterations)) co_return true;
    if (!reaches_count(iteration)) co_return false;

    if (loop_.until && !trial && site_.host == crew_.leader() && !std::exchange(warned_, true)) {
        site_.warn("loop '" + loop_.name + "' reached its count of " + std::to_string(iteration + 1) +
                   " in firing " + std::to_string(firing) +
                   " with its until condition unmet: " + loop_.until->text());
    }
    co_return true;
}

Task<bool> LoopRunner::has_converged(long iteration) {
    std::vector<Value> values;
    for (const LoopVariable& variable : loop_.variables) {
        Value value;
        if (variable.setting != none) {
            value = site_.flow().settings[variable.setting].value;
        } else {
            value = co_await nodes_.at(variable.port.node).scalar(variable.port.port, variable.is_input);
        }
        values.push_back(std::move(value));
    }
    co_return evaluate_until(loop_, values, iteration);
}

long LoopRunner::setting(int index) const { return as_integer(site_.flow().settings[index].value); }

void LoopRunner::tell_feeds(void (Feed::*event)(int)) {
    for (int node = loop_.first_node; node < loop_.end_node; node++)
        for (Feed& feed : nodes_.at(node).feeds()) (feed.*event)(index_);
}

}  // namespace udop
