#include "runtime/run_stepper.hpp"

#include <algorithm>

namespace udop {

RunStepper::RunStepper(const Site& site, const Wiring& wiring, const StraightRun& run,
                       std::span<const LinkedRun> linked)
    : site_(site),
      bound_calls_(run.nodes.size()),
      firing_limit_(site.demand.firing_limit(site.layout.gang_index(run.nodes.front()))),
      is_source_(site.demand.is_source(site.layout.gang_index(run.nodes.front()))),
      odometer_(site.gauges.add(site.layout.gang_index(run.nodes.front()), 0)) {
    const int first_gang = site.layout.gang_index(run.nodes.front());
    if (site.demand.watches(first_gang)) watch_.emplace(site, first_gang, 0);

    for (const int node : run.nodes) {
        std::vector<const Slot*> inputs(site.flow().nodes[node].inputs.size());
        for (const int index : site.layout.links_to(node)) {
            const Link& link = site.flow().links[index];
            if (Entrance* entrance = wiring.entrance(index)) {
                inputs[link.to.port] = &entrance->slot();
                entrances_.push_back(entrance);
                if (!wiring.is_inner(index)) supplies_.push_back({entrance, link.constant});
            } else {
                const long producer = std::ranges::lower_bound(run.nodes, link.from.node) - run.nodes.begin();
                inputs[link.to.port] = &calls_[producer]->output(link.from.port);
            }
        }
        for (const int link : site.layout.links_from(node))
            if (!wiring.is_inner(link)) exits_.push_back(wiring.exit(link));
        if (!calls_.empty()) site.gauges.share(site.layout.gang_index(node), odometer_);
        BoundCall& bound = bound_calls_[calls_.size()];
        calls_.push_back(std::make_unique<StraightCall>(site, wiring, node, std::move(inputs), bound));
    }
    const auto found = std::ranges::find(linked, name_of(run, site.flow()),
                                         [](const LinkedRun& each) { return std::string_view(each.name); });
    if (found != linked.end()) generated_ = found->fire;
}

void RunStepper::setup() {
    activity_ = &Activity::of_this_thread();
    for (const auto& call : calls_) call->setup();
}

bool RunStepper::is_ready() { return get_ready(); }

[[gnu::always_inline]] inline bool RunStepper::get_ready() {
    if (phase_ == Phase::seeking_room) {
        for (Exit* exit : exits_)
            if (!exit->has_room()) return false;
        phase_ = Phase::fetching;
        if (is_to_stop()) finish();
    }
    if (phase_ == Phase::fetching && fetch_inputs()) phase_ = Phase::ready;
    if (phase_ == Phase::ending) end_streams();
    return phase_ == Phase::ready;
}

void RunStepper::end_streams() {
    std::erase_if(exits_, [](Exit* exit) { return exit->try_to_end(); });
    if (exits_.empty()) phase_ = Phase::ended;
}

inline bool RunStepper::is_to_stop() {
    if (firing_ >= firing_limit_) return true;
    return firing_ > 0 && ((is_source_ && site_.drain.is_requested()) || (watch_ && !watch_->is_wanted()));
}

inline bool RunStepper::fetch_inputs() {
    for (; fetched_ < supplies_.size(); fetched_++) {
        const auto [entrance, is_constant] = supplies_[fetched_];
        if (!is_constant || firing_ == 0) {
            if (!entrance->fetch()) return false;
            if (is_constant) entrance->close();
        }
        const Token::Kind kind = entrance->slot().kind;
        has_gap_ |= kind == Token::Kind::gap;
        if (kind != Token::Kind::end) continue;
        finish();
        return false;
    }
    fetched_ = 0;
    return true;
}

bool RunStepper::fire_untimed(long most_tokens, const Core& core) {
    const long first = firing_;
    while (get_ready()) {
        relay_token();
        end_firing();
        if (firing_ - first >= most_tokens || core.must_take_turns()) break;
    }
    return firing_ > first;
}

inline void RunStepper::relay_token() {
    activity_->begin_firing(firing_);
    const Relay relay(*this, bound_calls_.data(), *activity_, firing_);
    try {
        if (has_gap_) {
            fire_from(0);
        } else if (generated_ != nullptr) {
            generated_(relay);
        } else {
            for (int position = 0; position < std::ssize(calls_) && relay.call(position);) position++;
        }
    } catch (const Error& error) {
        blame_current_node(error);
    }
    activity_->leave();
}

bool RunStepper::fire_next(ClockBudget& budget) {
    StraightCall& call = *calls_[next_call_];
    odometer_.begin_firing();
    activity_->begin_firing(firing_);
    activity_->node.store(bound_calls_[next_call_].node, std::memory_order_release);
    try {
        if (call.prepare(has_gap_)) note(call.conclude(call_timed(call, budget)));
    } catch (const Error& error) {
        blame_current_node(error);
    }
    activity_->leave();
    if (phase_ == Phase::ready && ++next_call_ < std::ssize(calls_)) {
        odometer_.step();
        return true;
    }
    next_call_ = 0;
    end_firing();
    return false;
}

int RunStepper::call_timed(StraightCall& call, ClockBudget& budget) {
    const std::optional<Trial>& trial = site_.program().trial;
    for (long repeats = trial && call.node().pure ? trial->repeats : 1;; repeats--) {
        const Stopwatch stopwatch;
        const int status = call.call(firing_);
        const double seconds = budget.pay_for(stopwatch.seconds());
        if (status != UDOP_END) trial ? call.times().add_sample(seconds) : call.times().add(seconds);
        if (is_source_ && next_call_ == 0) {
            call_seconds_ = seconds;
            since_call_ = {};
        }
        if (repeats <= 1 || (status != 0 && status != UDOP_SKIP)) return status;
    }
}

bool RunStepper::fire(int position) {
    fire_one(position);
    return may_relay_after(position);
}

bool RunStepper::conclude(int position, int status) {
    note(calls_[position]->conclude(status));
    return may_relay_after(position);
}

inline void RunStepper::fire_one(int position) {
    StraightCall& call = *calls_[position];
    activity_->node.store(bound_calls_[position].node, std::memory_order_release);
    if (call.prepare(has_gap_)) note(call.conclude(call.call(firing_)));
}

void RunStepper::fire_from(int position) {
    for (; position < std::ssize(calls_); position++) fire_one(position);
}

inline void RunStepper::note(Token::Kind outcome) {
    if (outcome == Token::Kind::gap) has_gap_ = true;
    if (outcome == Token::Kind::end) phase_ = Phase::ending;
}

// A relay does not look for gaps, so the rest of a token that has one is fired from here.
inline bool RunStepper::may_relay_after(int position) {
    if (has_gap_) fire_from(position + 1);
    return !has_gap_ && phase_ == Phase::ready;
}

void RunStepper::blame_current_node(const Error& error) {
    const auto current = std::ranges::find(bound_calls_, activity_->node.load(), &BoundCall::node);
    activity_->leave();
    throw failure_in(calls_[current - bound_calls_.begin()]->node(), {.index = firing_}, error.what());
}

inline void RunStepper::end_firing() {
    if (phase_ == Phase::ending) return finish();
    if (has_gap_) {
        for (const auto& call : calls_) call->forget_gap();
        has_gap_ = false;
    }
    firing_++;
    odometer_.end_firing();
    phase_ = Phase::seeking_room;
}

// FINISH comes before the end markers, so that what it prints precedes what the next node's FINISH prints.
void RunStepper::finish() {
    phase_ = Phase::ending;
    odometer_.end();
    for (Entrance* entrance : entrances_) entrance->close();
    for (const auto& call : calls_) call->finish(site_.post.is_stopped());
}

}  // namespace udop
