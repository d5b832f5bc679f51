#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/fused_runner.hpp"

namespace udop {

/// Repeats a loop's body. Fields stay where they are: after each step, only what another host reads moves.
class LoopRunner {
public:
    /// Emits the outputs of an iteration that is not the last. Its result says whether to go on.
    using Snapshot = std::function<Task<bool>()>;

    LoopRunner(const Site& site, Crew& crew, NodeRunners& nodes, int loop, int lane);

    /// Leaves the last iteration's outputs in the nodes, unless it ends with a gap or the stream's end.
    Task<Token::Kind> run(long firing, const Snapshot& snapshot);

private:
    struct Step {
        int first_node = 0;
        int end_node = 0;
        std::unique_ptr<LoopRunner> inner_loop;
        std::unique_ptr<FusedRunner> fused;
        std::vector<Ferry*> transfers;
        std::vector<Ferry*> carries;
    };

    void add_steps(int lane);
    void add_transfers(int lane);
    [[nodiscard]] long steps_from(long iteration) const;
    [[nodiscard]] long plain_passes_from(long iteration) const;
    [[nodiscard]] bool may_replay_from(long iteration) const;
    /// Makes as many of the plain passes as a Replay can, and adds them to `iteration`.
    Task<Token::Kind> fast_forward(long firing, long& iteration);
    void show_progress(long iteration);
    Task<Token::Kind> iterate(Moment moment);
    Task<> move_tokens(const std::vector<Ferry*>& ferries, long firing, long iteration);
    [[nodiscard]] bool is_due(const Ferry& ferry) const;
    [[nodiscard]] bool reaches_count(long iteration) const;
    Task<bool> is_last(long firing, long iteration);
    Task<bool> has_converged(long iteration);
    [[nodiscard]] long setting(int index) const;
    void tell_feeds(void (Feed::*event)(int));

    const Site& site_;
    Crew& crew_;
    NodeRunners& nodes_;
    int index_;
    const Loop& loop_;
    std::vector<Step> steps_;
    std::deque<Ferry> ferries_;
    std::vector<Ferry*> carries_;
    long most_steps_ = 1;  // The iterations that its body can make at once.
    Memory* const replay_memory_;
    int failed_replays_ = 0;  // In a row.
    bool warned_ = false;
};

}  // namespace udop
