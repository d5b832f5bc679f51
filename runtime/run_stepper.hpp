#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/host_main.hpp"
#include "runtime/straight_call.hpp"
#include "runtime/stream.hpp"

namespace udop {

/// Takes a straight run from one token to the next. It never waits, but says when it cannot go on.
class alignas(64) RunStepper final : private Relay::Chores {
public:
    /// `linked` may have generated code for the run.
    RunStepper(const Site& site, const Wiring& wiring, const StraightRun& run,
               std::span<const LinkedRun> linked);
    RunStepper(const RunStepper&) = delete;
    RunStepper& operator=(const RunStepper&) = delete;

    [[nodiscard]] const std::vector<std::unique_ptr<StraightCall>>& calls() const { return calls_; }
    [[nodiscard]] long firings() const { return firing_; }

    /// On the thread that is to fire the run.
    void setup();

    /// Tells whether there is room for the run's outputs and a token on each input. If an input has ended, or
    /// nobody wants more, it ends the run instead.
    bool is_ready();
    [[nodiscard]] bool has_ended() const { return phase_ == Phase::ended; }

    [[nodiscard]] bool is_source() const { return is_source_; }
    /// A source may block again, so it lets others go first for as long as its last timed firing took.
    [[nodiscard]] bool gives_way() const { return is_source_ && since_call_.seconds() < call_seconds_; }

    /// Fires the whole run on up to so many tokens, while it is ready and nothing else wants the core. Tells whether
    /// it fired at all.
    bool fire_untimed(long most_tokens, const Core& core);
    /// Fires and times the next node of a run that is ready. Tells whether more are to follow.
    bool fire_next(ClockBudget& budget);

private:
    enum class Phase { seeking_room, fetching, ready, ending, ended };

    struct Supply {
        Entrance* entrance;
        bool is_constant;
    };

    bool get_ready();
    [[nodiscard]] bool is_to_stop();
    bool fetch_inputs();
    void relay_token();
    bool fire(int position) override;
    bool conclude(int position, int status) override;
    void fire_one(int position);
    void fire_from(int position);
    void note(Token::Kind outcome);
    bool may_relay_after(int position);
    int call_timed(StraightCall& call, ClockBudget& budget);
    [[noreturn]] void blame_current_node(const Error& error);
    void end_firing();
    void finish();
    void end_streams();

    const Site& site_;
    std::vector<BoundCall> bound_calls_;
    std::vector<std::unique_ptr<StraightCall>> calls_;
    bool (*generated_)(const Relay&) = nullptr;
    Activity* activity_ = nullptr;
    std::vector<Supply> supplies_;  // The first node's inputs from outside the run.
    std::vector<Exit*> exits_;      // Those that lead out of it.
    std::vector<Entrance*> entrances_;
    long firing_limit_;
    bool is_source_;
    std::optional<DemandWatch> watch_;
    Odometer& odometer_;

    Phase phase_ = Phase::seeking_room;
    std::size_t fetched_ = 0;
    int next_call_ = 0;
    long firing_ = 0;
    bool has_gap_ = false;
    Stopwatch since_call_;
    double call_seconds_ = 0;
};

}  // namespace udop
