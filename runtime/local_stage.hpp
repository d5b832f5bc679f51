#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "runtime/team_runner.hpp"

namespace udop {

/// One host's part of one lane of a node: its teams, if it has any. Nothing here waits for another host.
class LocalStage {
public:
    LocalStage(const Site& site, int node, int lane);
    LocalStage(const LocalStage&) = delete;
    LocalStage& operator=(const LocalStage&) = delete;

    [[nodiscard]] std::deque<TeamRunner>& teams() { return teams_; }

    void setup();
    void finish();

    /// Replaces the firing's initial tokens by real ones, and assembles the inputs that are not yet.
    void prepare_inputs(Firing& firing);
    /// Whether it has teams, and all are on GPUs.
    [[nodiscard]] bool is_on_gpus() const;
    /// Assembles an input of a later firing, if the GPUs have room to spare for it.
    void upload_early(int index, const InputPtr& input);
    /// Has the first worker, which must be on this host, set the firing's open extents.
    Token::Kind choose_shape(Firing& firing);
    /// Adds this host's pieces to the outputs, but for reductions. It may change the firing's label.
    Token::Kind fire(Firing& firing, const std::vector<Rim>& rims, std::vector<Token>& outputs,
                     Shipment* shipment);
    /// Whether any worker here had points to compute in that firing.
    [[nodiscard]] bool has_computed() const { return verdict_.has_value(); }
    /// The workers' parts of a reduction, combined in order, in the host's memory. Null without workers.
    [[nodiscard]] BlockPtr reduce(int output, const Point& shape) const;

    /// Waits for the work that is queued on GPUs.
    void synchronize() const;
    /// The slowest worker's time in kernels.
    [[nodiscard]] double calc_seconds() const;

private:
    using Work = std::function<void(TeamRunner&, TeamRunner::Member&)>;
    [[nodiscard]] std::vector<Job> jobs_for(const Work& work);

    const Site& site_;
    const Node& node_;
    const Stage& stage_;
    std::deque<TeamRunner> teams_;
    const Firing* firing_ = nullptr;
    Shipment* shipment_ = nullptr;
    std::vector<Job> firing_jobs_;
    std::optional<Token::Kind> verdict_;
};

/// Whether the node sits out a trial.
bool is_idle(const Program& program, int node);

bool writes_label(const Node& node, const Stage& stage);

}  // namespace udop
