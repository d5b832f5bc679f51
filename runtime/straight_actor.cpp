#include "runtime/straight_actor.hpp"

#include <deque>
#include <thread>

#include "runtime/local_stage.hpp"
#include "runtime/run_stepper.hpp"

namespace udop {
namespace {

class StraightActor final : public Actor {
public:
    StraightActor(const Site& site, Wiring& wiring, const std::vector<StraightRun>& runs,
                  std::span<const LinkedRun> linked)
        : site_(site), bell_(wiring.bell(runs.front().worker.core)) {
        for (const StraightRun& run : runs) {
            runs_.emplace_back(site, wiring, run, linked);
            for (const int node : run.nodes) {
                for (const int link : site.layout.links_to(node)) note(wiring, link, wiring.entrance(link));
                for (const int link : site.layout.links_from(node)) note(wiring, link, wiring.exit(link));
            }
        }
    }

    Task<> run() override {
        for (RunStepper& run : runs_) run.setup();
        while (true) {
            if (!can_go_on()) co_await wait();
            if (have_ended()) break;
            if (site_.program().trial || budget_.can_afford_timing()) {
                co_await walk();
            } else {
                sprint();
            }
            co_await Core::current().take_turns();
        }
        flush();
    }

    // What was not timed firing by firing is known in all, and is shared out as the timed firings suggest.
    [[nodiscard]] std::vector<StageTiming> timings() const override {
        const auto estimate = [](const RunStepper& run, StraightCall& call) {
            return call.times().estimate_untimed(call.firings(run.firings()));
        };
        double estimated = 0;
        for (const RunStepper& run : runs_)
            for (const auto& call : run.calls()) estimated += estimate(run, *call);
        const double scale = estimated > 0 ? budget_.untimed_seconds() / estimated : 0;
        std::vector<StageTiming> timings;
        for (const RunStepper& run : runs_)
            for (const auto& call : run.calls())
                timings.push_back(call->timing(run.firings(), scale * estimate(run, *call)));
        return timings;
    }

private:
    void note(const Wiring& wiring, int link, LinkEnd* end) {
        if (wiring.is_inner(link)) return;
        end->open();
        ends_.push_back(end);
        if (!wiring.joins_threads(link)) return;
        has_other_threads_ = true;
        is_on_cycle_ |= site_.demand.is_on_cycle(site_.layout.gang_index(site_.flow().links[link].to.node));
    }

    /// Fires each run that is ready once, timing each node. Cheap nodes share one turn of the core: if a token took them
    /// more turns than it takes a neighbour, the queues before them would fill.
    Task<> walk() {
        constexpr double turn_seconds = 50e-6;
        Stopwatch turn;
        for (RunStepper& run : runs_) {
            if (run.gives_way() && has_tokens_to_pass_on()) continue;
            for (bool goes_on = run.is_ready(); goes_on;) {
                if (turn.seconds() > turn_seconds) {
                    co_await Core::current().take_turns();
                    turn = {};
                }
                goes_on = run.fire_next(budget_);
                flush_if_due();
            }
        }
    }

    /// Fires the runs in turn, many times over, unless anything else wants the core.
    void sprint() {
        constexpr long most_tokens = 509;  // A prime, so that timed firings do not keep step with a pattern.
        const long tokens_in_a_turn = runs_.size() == 1 ? most_tokens : 1;
        const Core& core = Core::current();
        const Stopwatch stopwatch;
        for (long tokens = 0; tokens < most_tokens; tokens += tokens_in_a_turn) {
            bool moved = false;
            for (RunStepper& run : runs_) moved |= run.fire_untimed(tokens_in_a_turn, core);
            if (!moved || core.must_take_turns()) break;
        }
        budget_.add_untimed(stopwatch.seconds());
        flush_if_due();
    }

    bool has_tokens_to_pass_on() {
        return Core::current().must_take_turns() ||
               std::ranges::any_of(runs_, [](RunStepper& run) { return !run.is_source() && run.is_ready(); });
    }
    bool can_go_on() { return std::ranges::any_of(runs_, &RunStepper::is_ready) || have_ended(); }
    [[nodiscard]] bool have_ended() const { return std::ranges::all_of(runs_, &RunStepper::has_ended); }

    Task<> wait() {
        do {
            flush();
            const bool is_over = co_await watch();
            if (is_over) co_return;
            bell_.arm();
            if (can_go_on()) co_return bell_.ring();
            flush();
            co_await bell_.sleep();
        } while (!can_go_on());
    }

    /// Tells whether another thread ended the wait within a short while, which spares it the ringing. Each look takes
    /// a cache line from that thread, so it leaves time for a batch to gather, unless it may be waiting for an answer.
    Task<bool> watch() {
        constexpr double patience_seconds = 10e-6;
        constexpr int pauses_for_a_batch = 32, pauses_between_yields = 128;
        const Stopwatch stopwatch;
        for (int pauses = 1; has_other_threads_ && stopwatch.seconds() < patience_seconds; pauses++) {
            relax_processor();
            if (pauses % pauses_between_yields == 0) std::this_thread::yield();
            if (!is_on_cycle_ && pauses % pauses_for_a_batch != 0) continue;
            if (can_go_on()) co_return true;
            co_await Core::current().take_turns();
        }
        co_return false;
    }

    /// A slow stream's token is always due. Should a kernel block before a fast one's is, the post's thread sends it.
    void flush_if_due() {
        constexpr double due_seconds = 50e-6;
        if (ends_.empty() || since_due_.seconds() < due_seconds) return;
        flush();
        since_due_ = {};
    }

    void flush() {
        for (LinkEnd* end : ends_) end->flush();
    }

    const Site& site_;
    Doorbell& bell_;
    std::deque<RunStepper> runs_;
    std::vector<LinkEnd*> ends_;
    bool has_other_threads_ = false;
    bool is_on_cycle_ = false;
    ClockBudget budget_;
    Stopwatch since_due_;
};

}  // namespace

std::vector<StraightRun> runs_called_straight(const Site& site) {
    if (site.tracer != nullptr) return {};
    std::vector<int> left_out;
    for (int node = 0; node < std::ssize(site.flow().nodes); node++)
        if (is_idle(site.program(), node) || site.taps.watches(node)) left_out.push_back(node);
    return straight_runs(site.program(), left_out);
}

std::unique_ptr<Actor> make_straight_actor(const Site& site, Wiring& wiring,
                                           const std::vector<StraightRun>& runs,
                                           std::span<const LinkedRun> linked) {
    return std::make_unique<StraightActor>(site, wiring, runs, linked);
}

}  // namespace udop
