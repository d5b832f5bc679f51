#include "runtime/fused_runner.hpp"

#include <numeric>

#include "runtime/stopwatch.hpp"

namespace udop {
namespace {

/// A worker's turns between the nodes are too many to show, so it gets one span for each, as long as they all were.
void compute_and_trace(const TeamPass& pass, Tiler& tiler, int worker, Tiler::Part part) {
    Tracer::Track* const track = pass.teams.front()->members()[worker].track;
    if (track == nullptr) return tiler.compute(worker, part);

    std::vector<double> before;
    for (TeamRunner* team : pass.teams) before.push_back(team->members()[worker].caller.seconds());
    Tracer::Clock::time_point begin = Tracer::Clock::now();
    tiler.compute(worker, part);
    for (int level = 0; level < std::ssize(before); level++) {
        const Firing& firing = pass.firings[level];
        const std::chrono::duration<double> took(pass.team(level).members()[worker].caller.seconds() -
                                                 before[level]);
        track->add(
            {.node = pass.geometry.level(level).node, .firing = firing.index, .iteration = firing.iteration},
            begin, took.count());
        begin += std::chrono::ceil<Tracer::Clock::duration>(took);
    }
}

}  // namespace

FusedRunner::FusedRunner(const Site& site, NodeRunners& nodes, const Fusion& fusion, Until until)
    : site_(site), fusion_(fusion), until_(std::move(until)), reduces_each_iteration_(until_ != nullptr) {
    for (int node = fusion.first_node; node < fusion.end_node; node++) {
        nodes_.push_back(&nodes.at(node));
        reduces_each_iteration_ |= nodes_.back()->has_tapped_scalar();
        for (const int index : site.layout.links_to(node)) {
            const Link& link = site.flow().links[index];
            if (site.layout.is_fused(link)) inner_links_.push_back(&link);
            if (link.carry && link.loop == site.flow().nodes[node].loop && fusion.tiling.depth > 1 && !until_)
                carries_.push_back(&link);
        }
    }
}

Task<Token::Kind> FusedRunner::fire(Moment moment, std::span<Ferry* const> ferries) {
    for (long repeats = nodes_.front()->repeats(); repeats > 0; repeats--) {
        std::vector<double> shares = calc_seconds();
        seconds_ = 0;
        const Reductions reductions = co_await make_pass(moment, ferries);
        co_await review(moment, reductions, repeats == 1);

        // The nodes share the time as their kernels did.
        std::ranges::transform(calc_seconds(), shares, shares.begin(), std::minus());
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        for (std::size_t node = 0; node < nodes_.size(); node++)
            nodes_[node]->count(seconds_ * (total > 0 ? shares[node] / total : 1.0 / std::size(nodes_)));
    }
    co_return Token::Kind::data;
}

Task<FusedRunner::Reductions> FusedRunner::make_pass(const Moment& moment, std::span<Ferry* const> ferries) {
    const Stopwatch stopwatch;
    open_nodes(moment);
    const PassGeometry& geometry = geometry_for(moment.steps);
    describe_levels(geometry, moment);
    Shipment shipment;
    for (NodeRunner* node : nodes_) co_await node->book(ferries, shipment);
    Reductions reductions = compute(geometry, shipment);
    seconds_ += stopwatch.seconds();
    co_return reductions;
}

// The pass's inputs are still there, so one that has gone past the loop's end is made again, shorter.
Task<> FusedRunner::review(Moment moment, const Reductions& reductions, bool shows) {
    for (long step = reduces_each_iteration_ ? 0 : moment.steps - 1; step < moment.steps; step++) {
        recall(reductions, step);
        bool has_overshot = false;
        if (until_ && step + 1 < moment.steps) has_overshot = co_await until_(moment.iteration + step);
        if (has_overshot) {
            moment.steps = step + 1;
            co_await make_pass(moment, {});
            recall(reductions, step);  // Other tiles might round a sum otherwise than what `until` has seen.
        }
        if (!shows) continue;
        for (NodeRunner* node : nodes_) co_await node->show_to_taps();
    }
}

void FusedRunner::recall(const Reductions& reductions, long step) {
    for (std::size_t node = 0; node < nodes_.size(); node++) {
        nodes_[node]->reopen_reductions();
        for (std::size_t team = 0; team < reductions.size(); team++)
            for (std::size_t worker = 0; worker < reductions[team].size(); worker++)
                nodes_[node]->local().teams()[team].members()[worker].partials =
                    reductions[team][worker][step * nodes_.size() + node];
    }
}

void FusedRunner::open_nodes(const Moment& moment) {
    for (int node = fusion_.first_node; node < fusion_.end_node; node++) {
        NodeRunner& runner = *nodes_[node - fusion_.first_node];
        for (const Link* link : inner_links_) {
            if (link->to.node != node) continue;
            InputPtr input =
                make_input(nodes_[link->from.node - fusion_.first_node]->output(link->from.port));
            input->is_fused = true;
            runner.feed(link->to.port).put(std::move(input));
        }
        runner.open_fused(moment);
    }
}

const PassGeometry& FusedRunner::geometry_for(long iterations) {
    const auto extents_of = [](const NodeRunner* node) -> const std::vector<long>& {
        return node->firing().extents;
    };
    if (!std::ranges::equal(nodes_, extents_, {}, extents_of)) {
        geometries_.clear();
        extents_.clear();
        std::ranges::transform(nodes_, back_inserter(extents_), extents_of);
    }
    if (const auto known = geometries_.find(iterations); known != geometries_.end()) return known->second;

    const auto firing_of = [&](int node) -> const Firing& {
        return nodes_[node - fusion_.first_node]->firing();
    };
    const auto is_kept = [&](PortRef output) {
        return nodes_[output.node - fusion_.first_node]->is_tapped(output.port) ||
               std::ranges::any_of(site_.layout.links_from(output.node), [&](int index) {
                   const Link& link = site_.flow().links[index];
                   return link.from == output && !site_.layout.is_fused(link);
               });
    };
    Pass pass = unroll(site_.flow(), fusion_.first_node, fusion_.end_node, iterations);
    return geometries_
        .try_emplace(iterations, site_.flow(), std::move(pass), firing_of, is_kept, reduces_each_iteration_)
        .first->second;
}

void FusedRunner::describe_levels(const PassGeometry& geometry, const Moment& moment) {
    firings_.resize(geometry.level_count());
    for (int level = 0; level < geometry.level_count(); level++) {
        const Firing& first = nodes_[geometry.member(level)]->firing();
        const LevelPort labeller = geometry.level(level).sources.front();
        Firing& firing = firings_[level];
        firing.index = moment.firing;
        firing.iteration = moment.iteration + geometry.level(level).iteration;
        firing.label = labeller.is_outside() ? first.label : firings_[labeller.level].label;
        firing.extents = first.extents;
        firing.shapes = first.shapes;
    }
    for (int level = geometry.level_count() - std::ssize(nodes_); level < geometry.level_count(); level++)
        nodes_[geometry.member(level)]->label_outputs(firings_[level].label);
}

std::vector<Spare> FusedRunner::spares_of_team(int position) {
    std::vector<Spare> spares;
    for (const Link* carry : carries_) {
        const int level = carry->to.node - fusion_.first_node;
        if (nodes_[level]->is_spare(carry->to.port, position))
            spares.push_back({{level, carry->to.port}, carry->from});
    }
    return spares;
}

TeamPass FusedRunner::pass_of_team(int position, const PassGeometry& geometry) {
    TeamRunner& first = nodes_.front()->local().teams()[position];
    TeamPass pass{geometry, firings_, fusion_.tiling.tile, first.memory(),
                  first.points_of(first.shares(), geometry.grid())};
    for (NodeRunner* node : nodes_) {
        pass.teams.push_back(&node->local().teams()[position]);
        std::vector<BlockPtr>& blocks = pass.inputs.emplace_back();
        for (const InputPtr& input : node->firing().inputs)
            blocks.push_back(input->is_fused ? nullptr : input->blocks[position]);
    }
    for (int worker = 0; worker < pass.workers(); worker++) pass.partials.push_back(start_partials(pass));
    return pass;
}

FusedRunner::Reductions FusedRunner::compute(const PassGeometry& geometry, Shipment& shipment) {
    // Along one dimension, skewed tiles would have to be computed one after another.
    const bool is_skewed = fusion_.tiling.depth > 1 && geometry.grid().rank() > 1;
    const auto teams = static_cast<int>(nodes_.front()->local().teams().size());
    std::vector<TeamPass> passes;
    passes.reserve(teams);
    std::vector<std::unique_ptr<Tiler>> tilers;
    for (int position = 0; position < teams; position++) {
        const std::vector<Spare> spares = spares_of_team(position);
        const TeamPass& pass = passes.emplace_back(pass_of_team(position, geometry));
        const Box interior = shipment.interior_of(pass.share, false);
        tilers.push_back(is_skewed ? make_skewed_tiler(pass, interior, spares)
                                   : make_overlapping_tiler(pass, interior));

        for (int level = 0; level < geometry.level_count(); level++) {
            for (int output = 0; output < std::ssize(geometry.node(level).outputs); output++) {
                const LevelProduct& made = geometry.product({level, output});
                if (!made.is_kept || made.port.reduction) continue;
                nodes_[geometry.member(level)]->add_piece(
                    output, {tilers.back()->result({level, output}), pass.team(level).written(output)});
            }
        }
    }
    if (!shipment.is_empty()) {
        run_part(passes, tilers, Tiler::Part::shell);
        shipment.send();
    }
    run_part(passes, tilers, Tiler::Part::rest);

    Reductions reductions;
    for (TeamPass& pass : passes) reductions.push_back(std::move(pass.partials));
    return reductions;
}

void FusedRunner::run_part(std::span<const TeamPass> passes, std::span<const std::unique_ptr<Tiler>> tilers,
                           Tiler::Part part) {
    std::vector<Job> jobs;
    for (std::size_t team = 0; team < passes.size(); team++) {
        const TeamPass& pass = passes[team];
        Tiler* const tiler = tilers[team].get();
        for (int worker = 0; worker < pass.workers() && !pass.share.empty(); worker++)
            jobs.push_back(
                {.core = &pass.teams.front()->members()[worker].core,
                 .work = [&pass, tiler, worker, part] { compute_and_trace(pass, *tiler, worker, part); }});
    }
    Core::current().run_all(jobs);
}

std::vector<double> FusedRunner::calc_seconds() const {
    std::vector<double> seconds;
    for (NodeRunner* node : nodes_) seconds.push_back(node->local().calc_seconds());
    return seconds;
}

}  // namespace udop
