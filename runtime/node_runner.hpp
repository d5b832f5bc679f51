#pragma once

#include <map>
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
    Task<Token::Kind> fire(Moment moment, std::span<Ferry* const> ferries = {});

    /// The parts of `fire`, for a FusedRunner to compute in between. The first assembles the inputs from outside the
    /// fusion, and gives the outputs their shapes.
    void open_fused(const Moment& moment);
    Task<> book(std::span<Ferry* const> ferries, Shipment& shipment);
    void add_piece(int output, Piece piece) { outputs_[output].pieces.push_back(std::move(piece)); }
    /// Has `settle` combine the workers' partial results anew.
    void reopen_reductions();
    void label_outputs(const std::string& label);
    void count(double seconds);
    Task<> show_to_taps();

    [[nodiscard]] const Firing& firing() const { return firing_; }
    /// How often it computes each firing: more than once only in a trial.
    [[nodiscard]] long repeats() const;
    [[nodiscard]] bool is_tapped(int output) const;
    /// Such a tap wants the value of every iteration.
    [[nodiscard]] bool has_tapped_scalar() const;
    /// Whether a team's block of a carried input is no one else's, and may be overwritten once it has been read.
    [[nodiscard]] bool is_spare(int input, int team) const;

    /// Makes an output ready to be sent. A reduction is combined only if someone asks for it.
    Task<> settle(int output);
    [[nodiscard]] const Token& output(int output) const { return outputs_[output]; }
    [[nodiscard]] const Rim& rim(int output) const { return rims_[output]; }

    /// A scalar port's value in the last firing, on every host.
    Task<Value> scalar(int port, bool is_input);

    /// Waits for what is queued on GPUs, so that a fault there is laid at this node's door.
    void wait_for_devices();
    /// The error for a fault in the last firing, or in work that repeats it.
    [[nodiscard]] Error failure(std::string_view cause) const { return failure_in(node_, firing_, cause); }
    /// Counts iterations that a GPU made from a recording.
    void count_replayed(long iterations, double seconds);
    /// Counts the gang's firing, and lets go of the tokens.
    void end_firing();
    /// Adds time spent on this node's behalf, such as on its halos.
    void charge(double seconds) { timing_.seconds += seconds; }
    [[nodiscard]] StageTiming timing() const;

private:
    double finish_sample(const Stopwatch& stopwatch);
    Task<Token::Kind> fire_once(const Moment& moment, std::span<Ferry* const> ferries);
    void take_inputs(const Moment& moment);
    void resolve_extents();
    Task<Token::Kind> agree_on_shape();
    Task<> agree_on_outcome(Token::Kind& kind);
    void begin_outputs();
    void inherit_rims();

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
    double replayed_seconds_ = 0;
    StageTiming timing_;
};

/// The nodes of one gang, by their index in the graph.
using NodeRunners = std::map<int, NodeRunner>;

}  // namespace udop
