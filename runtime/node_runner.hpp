#pragma once

#include <vector>

#include "base/timings.hpp"
#include "runtime/crew.hpp"
#include "runtime/feed.hpp"
#include "runtime/ferry.hpp"
#include "runtime/local_stage.hpp"

namespace udop {

/// A node of a gang, as every host of that gang runs it, with or without workers of its own. So each host
/// knows every token's shape, label and kind, mostly without being told.
class NodeRunner {
public:
    NodeRunner(const Site& site, Crew& crew, int node, int lane);

    LocalStage& local() { return local_; }
    Feed& feed(int input) { return feeds_[input]; }
    std::vector<Feed>& feeds() { return feeds_; }

    /// Fires on what the feeds hold now. Tells whether that gave data, a gap or the stream's end.
    /// Where it can, it sends its outputs' tokens off on the ferries while it still computes.
    Task<Token::Kind> fire(long firing, long iteration, std::span<Ferry* const> ferries = {});

    /// Makes an output ready to be sent. A reduction is combined only if someone asks for it.
    Task<> settle(int output);
    [[nodiscard]] const Token& output(int output) const { return outputs_[output]; }
    [[nodiscard]] const Rim& rim(int output) const { return rims_[output]; }

    /// A scalar port's value in the last firing, on every host.
    Task<Value> scalar(int port, bool is_input);

    /// Waits for what is queued on GPUs, so that a fault there is laid at this node's door.
    void wait_for_devices();
    /// Counts the gang's firing, and lets go of the tokens.
    void end_firing();
    /// Adds time spent on this node's behalf, such as on its halos.
    void charge(double seconds) { timing_.seconds += seconds; }
    [[nodiscard]] StageTiming timing() const;

private:
    double finish_sample(const Stopwatch& stopwatch);
    Task<Token::Kind> fire_once(std::span<Ferry* const> ferries);
    Task<Token::Kind> compute_and_ship(std::span<Ferry* const> ferries);
    Task<Token::Kind> agree_on_shape();
    Task<> agree_on_outcome(Token::Kind& kind);
    void begin_outputs();
    Task<> show_to_taps();

    const Site& site_;
    Crew& crew_;
    const Node& node_;
    const Stage& stage_;
    const std::vector<int> hosts_;
    const bool idle_;
    bool fires_once_;
    LocalStage local_;
    std::vector<Feed> feeds_;
    const std::vector<Tap*> taps_;

    Firing firing_;
    std::optional<std::vector<long>> resolved_extents_;
    double flops_ = 0;  // Of one iteration, for those extents.
    std::vector<Token> outputs_;
    std::vector<Rim> rims_;
    std::vector<bool> settled_;
    std::optional<Token::Kind> last_kind_;
    bool fired_ = false;
    StageTiming timing_;
};

}  // namespace udop
