#include "runtime/local_stage.hpp"

#include <algorithm>
#include <utility>

#include "runtime/footprint.hpp"
#include "runtime/reduction.hpp"

namespace udop {

bool is_idle(const Program& program, int node) {
    const Node& declared = program.flow.nodes[node];
    const bool has_code = declared.builtin || !program.stages[node].kernel.empty();
    return program.trial && (declared.effects || declared.outputs.empty() || !has_code);
}

bool writes_label(const Node& node, const Stage& stage) {
    return stage.writes_label || node.builtin == Builtin::read_npy;
}

LocalStage::LocalStage(const Site& site, int node, int lane)
    : site_(site), node_(site.flow().nodes[node]), stage_(site.program().stages[node]) {
    if (is_idle(site.program(), node)) return;
    for (const Team& team : site.layout.teams(node, lane))
        if (team.host == site.host)
            teams_.emplace_back(site, node, lane, team, static_cast<int>(teams_.size()));
    if (!teams_.empty() && !site.kernels[node].fire) throw lack_of_kernel(node_, stage_);
    firing_jobs_ = jobs_for(
        [this](TeamRunner& team, TeamRunner::Member& member) { team.compute(member, *firing_, shipment_); });
}

std::vector<Job> LocalStage::jobs_for(const Work& work) {
    std::vector<Job> jobs;
    for (TeamRunner& team : teams_) {
        for (TeamRunner::Member& member : team.members())
            jobs.push_back({.core = &member.core, .work = [work, &team, &member] { work(team, member); }});
    }
    return jobs;
}

void LocalStage::setup() {
    std::vector<Job> jobs = jobs_for([](TeamRunner&, TeamRunner::Member& member) { member.caller.setup(); });
    Core::current().run_all(jobs);
}

void LocalStage::finish() {
    const bool stopped = site_.post.is_stopped();
    std::vector<Job> jobs =
        jobs_for([stopped](TeamRunner&, TeamRunner::Member& member) { member.caller.finish(stopped); });
    Core::current().run_all(jobs);
}

void LocalStage::prepare_inputs(Firing& firing) {
    for (int index = 0; index < std::ssize(firing.inputs); index++) {
        InputPtr& input = firing.inputs[index];
        if (input->is_fused) continue;
        if (const Value* initial = input->initial) {
            input = make_input({.shape = initial_shape(node_, index, firing.extents)});
            for (const TeamRunner& team : teams_) team.fill_initial(index, *initial, input->token);
        }
        const bool is_open = has_open_scale(node_, node_.inputs[index]);
        if (is_open && std::exchange(input->extents, firing.extents) != firing.extents) input->blocks.clear();
        if (!input->blocks.empty()) continue;
        for (const TeamRunner& team : teams_) input->blocks.push_back(team.assemble_input(index, firing));
        if (!is_open) input->token.pieces.clear();
    }
    for (TeamRunner& team : teams_) team.bind_inputs(firing);
}

bool LocalStage::is_on_gpus() const {
    const auto has_device = [](const TeamRunner& team) { return team.memory().device() != nullptr; };
    return !teams_.empty() && std::ranges::all_of(teams_, has_device);
}

void LocalStage::upload_early(int index, const InputPtr& input) {
    // The plan leaves no room for this token, but some of each memory unused.
    constexpr std::size_t share_of_memory = 64;
    const Port& port = node_.inputs[index];
    const std::size_t bytes = Box::of_shape(input->token.shape).volume() * size_of(port.type);
    const auto has_room = [&](const TeamRunner& team) {
        return bytes <= team.memory().device()->capacity() / share_of_memory;
    };
    if (input->token.kind != Token::Kind::data || has_open_scale(node_, port) ||
        !std::ranges::all_of(teams_, has_room))
        return;

    const Firing firing{.inputs = std::vector(node_.inputs.size(), input)};
    try {
        for (const TeamRunner& team : teams_) input->blocks.push_back(team.assemble_input(index, firing));
        input->token.pieces.clear();
    } catch (const Error&) {
        input->blocks.clear();  // Its own firing will try again, and be the one to fail.
    }
}

Token::Kind LocalStage::choose_shape(Firing& firing) {
    TeamRunner::Member& first = teams_.front().members().front();
    Token::Kind kind = Token::Kind::data;
    Job job{.core = &first.core, .work = [&] { kind = first.caller.choose_shape(firing); }};
    Core::current().run_all({&job, 1});

    for (std::size_t dimension = 0; dimension < firing.extents.size(); dimension++)
        if (firing.extents[dimension] < 0) firing.extents[dimension] = first.caller.extents()[dimension];
    if (stage_.writes_label) firing.label = first.caller.label();
    return kind;
}

Token::Kind LocalStage::fire(Firing& firing, const std::vector<Rim>& rims, std::vector<Token>& outputs,
                             Shipment* shipment) {
    for (TeamRunner& team : teams_) team.bind_outputs(firing, rims, outputs);
    firing_ = &firing;
    shipment_ = shipment;
    if (shipment != nullptr) shipment->expect(std::ssize(firing_jobs_));
    Core::current().run_all(firing_jobs_);

    verdict_.reset();
    for (TeamRunner& team : teams_) {
        for (const TeamRunner::Member& member : team.members()) {
            if (!verdict_ && member.verdict && writes_label(node_, stage_))
                firing.label = member.caller.label();
            verdict_ = std::max(verdict_, member.verdict);
        }
        team.release_outputs();
    }
    return verdict_.value_or(Token::Kind::data);
}

BlockPtr LocalStage::reduce(int output, const Point& shape) const {
    const Port& port = node_.outputs[output];
    BlockPtr total;
    for (const TeamRunner& team : teams_) {
        for (const TeamRunner::Member& member : team.members()) {
            const BlockPtr part = allocate_block(site_.host_memory(), port.type, Box::of_shape(shape));
            copy_box(*member.partials[output], *part, part->box());
            if (total) {
                combine(*port.reduction, *total, *part);
            } else {
                total = part;
            }
        }
    }
    return total;
}

void LocalStage::synchronize() const {
    for (const TeamRunner& team : teams_)
        if (Device* device = team.memory().device()) device->synchronize();
}

double LocalStage::calc_seconds() const {
    double slowest = 0;
    for (const TeamRunner& team : teams_)
        for (const TeamRunner::Member& member : team.members())
            slowest = std::max(slowest, member.caller.seconds());
    return slowest;
}

}  // namespace udop
