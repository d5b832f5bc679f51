#include "runtime/node_runner.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/stopwatch.hpp"

namespace udop {
namespace {

Token token_of_extents(const Firing& firing, Token::Kind kind, Memory& memory) {
    const BlockPtr block =
        allocate_block(memory, ElementType::int64, Box::of_shape({std::ssize(firing.extents)}));
    std::ranges::copy(firing.extents, reinterpret_cast<long*>(block->data()));
    Token token = Token::whole(block, firing.label);
    token.kind = kind;
    return token;
}

Value value_in(const Block& scalar, Memory& host_memory) {
    const BlockPtr copy = allocate_block(host_memory, scalar.type(), {});
    copy_box(scalar, *copy, {});
    return visit_element(scalar.type(), [&]<class Element>(Element element) -> Value {
        std::memcpy(&element, copy->data(), sizeof element);
        if constexpr (std::is_integral_v<Element>) {
            return static_cast<std::int64_t>(element);
        } else if constexpr (std::is_floating_point_v<Element>) {
            return double{element};
        } else {
            return double{std::abs(element)};
        }
    });
}

}  // namespace

NodeRunner::NodeRunner(const Site& site, Crew& crew, int node, int lane)
    : site_(site),
      crew_(crew),
      node_(site.flow().nodes[node]),
      stage_(site.program().stages[node]),
      hosts_(hosts_of(site.layout.teams(node, lane))),
      idle_(is_idle(site.program(), node)),
      fires_once_(node_.loop != none && !node_.inputs.empty()),
      local_(site, node, lane),
      taps_(site.taps.attach(node)),
      outputs_(node_.outputs.size()),
      rims_(node_.outputs.size()),
      timing_{.node = node_.name} {
    std::vector<const Link*> links(node_.inputs.size());
    for (const int index : site.layout.links_to(node)) {
        const Link& link = site.flow().links[index];
        if (!link.carry) links[link.to.port] = &link;
        if (!link.constant || link.loop != node_.loop) fires_once_ = false;
    }
    for (const Link* link : links) feeds_.emplace_back(site.flow(), *link);
}

Task<Token::Kind> NodeRunner::fire(Moment moment, std::span<Ferry* const> ferries) {
    if (idle_) co_return node_.outputs.empty() ? Token::Kind::data : Token::Kind::gap;
    if (fires_once_ && last_kind_) co_return *last_kind_;

    for (long repeat = 0; repeat < repeats(); repeat++) {
        const Stopwatch stopwatch;
        double seconds = 0;
        try {
            last_kind_ = co_await fire_once(moment, ferries);
            seconds = site_.program().trial ? finish_sample(stopwatch) : stopwatch.seconds();
        } catch (const Error& error) {
            throw failure_in(node_, firing_, error.what());
        }
        if (last_kind_ == Token::Kind::end) co_return Token::Kind::end;
        count(seconds);
    }
    if (!taps_.empty() && last_kind_ == Token::Kind::data) co_await show_to_taps();
    // A node without outputs has nowhere to leave a gap.
    co_return node_.outputs.empty() ? Token::Kind::data : *last_kind_;
}

long NodeRunner::repeats() const {
    const std::optional<Trial>& trial = site_.program().trial;
    return trial && node_.pure && node_.loop == none ? std::max(trial->repeats, 1L) : 1;
}

void NodeRunner::count(double seconds) {
    const auto steps = static_cast<double>(firing_.steps);
    if (site_.program().trial) timing_.samples.insert(timing_.samples.end(), firing_.steps, seconds / steps);
    timing_.seconds += seconds;
    timing_.flops += flops_ * steps;
    timing_.iterations += firing_.steps;
    fired_ = true;
}

// In a real loop that no `until` holds up, a GPU works while the host queues the next iteration.
double NodeRunner::finish_sample(const Stopwatch& stopwatch) {
    const double queueing = stopwatch.seconds();
    const double calc_before = local_.calc_seconds();
    local_.synchronize();
    const bool runs_ahead = node_.loop != none && !site_.flow().loops[node_.loop].until;
    return runs_ahead ? std::max(queueing, local_.calc_seconds() - calc_before) : stopwatch.seconds();
}

Task<Token::Kind> NodeRunner::fire_once(const Moment& moment, std::span<Ferry* const> ferries) {
    take_inputs(moment);
    Token::Kind kind = Token::Kind::data;
    if (stage_.has_shape) kind = co_await agree_on_shape();
    if (kind != Token::Kind::data) co_return kind;
    resolve_extents();
    if (stage_.has_shape) local_.prepare_inputs(firing_);  // SHAPE may have widened what `from` reads.

    begin_outputs();
    inherit_rims();
    Shipment shipment;
    if (!ferries.empty() && !node_.split.empty()) co_await book(ferries, shipment);
    kind = local_.fire(firing_, rims_, outputs_, shipment.is_empty() ? nullptr : &shipment);
    const bool may_surprise =
        writes_label(node_, stage_) || (stage_.returns_status && (node_.split.empty() || feeds_.empty()));
    if (may_surprise && !crew_.is_alone()) co_await agree_on_outcome(kind);
    label_outputs(firing_.label);
    co_return kind;
}

void NodeRunner::open_fused(const Moment& moment) try {
    take_inputs(moment);
    resolve_extents();
    begin_outputs();
    label_outputs(firing_.label);
    for (TeamRunner& team : local_.teams()) team.shape_outputs(firing_);
} catch (const Error& error) {
    throw failure_in(node_, firing_, error.what());
}

void NodeRunner::take_inputs(const Moment& moment) {
    firing_.index = moment.firing;
    firing_.iteration = moment.iteration;
    firing_.steps = moment.steps;
    // Letting go of the last firing's tokens first lets this one reuse their buffers.
    for (Token& output : outputs_) output.pieces.clear();
    firing_.inputs.clear();
    for (const Feed& feed : feeds_) firing_.inputs.push_back(feed.current());
    firing_.label = firing_.inputs.empty() ? "" : firing_.inputs.front()->token.label;
    bind_extents(node_, firing_);
    local_.prepare_inputs(firing_);
}

void NodeRunner::resolve_extents() {
    if (resolved_extents_ != firing_.extents) {
        firing_.shapes = resolve_shapes(node_, firing_.extents);
        check_shares(site_.flow(), node_, stage_, firing_.extents);
        if (node_.flops)
            flops_ = as_real(evaluate_over(*node_.flops, site_.flow(), node_, firing_.extents).value());
        resolved_extents_ = firing_.extents;
    }
    check_inputs(node_, firing_);
}

Task<> NodeRunner::book(std::span<Ferry* const> ferries, Shipment& shipment) {
    for (Ferry* ferry : ferries) {
        const auto [node, output] = ferry->link().from;
        if (&site_.flow().nodes[node] != &node_ || node_.outputs[output].reduction) continue;
        co_await ferry->make_room(outputs_[output].shape);
        shipment.add(*ferry, outputs_[output], node_, node_.outputs[output]);
    }
}

void NodeRunner::reopen_reductions() {
    for (std::size_t output = 0; output < outputs_.size(); output++) {
        if (!node_.outputs[output].reduction) continue;
        outputs_[output].pieces.clear();
        settled_[output] = false;
    }
}

void NodeRunner::label_outputs(const std::string& label) {
    for (Token& output : outputs_) output.label = label;
}

bool NodeRunner::is_tapped(int output) const {
    return std::ranges::any_of(taps_, [&](const Tap* tap) { return tap->output().port == output; });
}

bool NodeRunner::has_tapped_scalar() const {
    return std::ranges::any_of(
        taps_, [&](const Tap* tap) { return node_.outputs[tap->output().port].axes.empty(); });
}

bool NodeRunner::is_spare(int input, int team) const {
    const InputPtr& token = firing_.inputs[input];
    constexpr long feed_and_firing = 2;
    if (!feeds_[input].is_last_use(node_.loop) || token.use_count() != feed_and_firing) return false;
    const BlockPtr& block = token->blocks[team];
    if (block.use_count() != 1 || !block->owns_buffer()) return false;
    // Counting is no synchronisation, but dropping a reference is: it puts all earlier owners' reads before us.
    return BlockPtr(block) != nullptr;
}

Task<Token::Kind> NodeRunner::agree_on_shape() {
    Token::Kind kind = Token::Kind::data;
    if (site_.host == hosts_.front()) kind = local_.choose_shape(firing_);
    if (crew_.is_alone()) co_return kind;

    Token choice = token_of_extents(firing_, kind, site_.host_memory());
    co_await crew_.broadcast(choice, hosts_.front());
    std::copy_n(reinterpret_cast<const long*>(choice.pieces.front().block->data()), firing_.extents.size(),
                firing_.extents.begin());
    firing_.label = choice.label;
    co_return choice.kind;
}

Task<> NodeRunner::agree_on_outcome(Token::Kind& kind) {
    Token outcome = Token::marker(kind);
    if (local_.has_computed()) outcome.label = firing_.label;
    co_await crew_.gather_outcome(outcome, hosts_);
    co_await crew_.broadcast(outcome, hosts_.front());
    kind = outcome.kind;
    if (!outcome.label.empty()) firing_.label = outcome.label;
}

void NodeRunner::begin_outputs() {
    settled_.assign(outputs_.size(), false);
    for (std::size_t output = 0; output < outputs_.size(); output++)
        outputs_[output].shape = firing_.shapes.outputs[output];
}

void NodeRunner::inherit_rims() {
    for (std::size_t output = 0; output < outputs_.size(); output++) {
        const int border = node_.outputs[output].border;
        if (border == none) continue;

        Point widths;
        for (const Axis& axis : node_.inputs[border].axes) widths.push_back(axis.halo);
        Rim& rim = firing_.inputs[border]->rim;
        if (rim.identity == untagged || rim.widths != widths) rim = {fresh_tag(), widths};
        rims_[output] = rim;
    }
}

// Every host of the crew has the same taps, so all of them settle a reduction here.
Task<> NodeRunner::show_to_taps() {
    for (Tap* tap : taps_) {
        const int output = tap->output().port;
        try {
            co_await settle(output);
            tap->record(firing_.index, outputs_[output]);
        } catch (const Error& error) {
            throw failure_in(node_, firing_, error.what());
        }
    }
}

Task<> NodeRunner::settle(int output) {
    const std::optional<Reduction>& reduction = node_.outputs[output].reduction;
    if (!reduction || settled_[output]) co_return;
    settled_[output] = true;

    const Stopwatch stopwatch;
    const BlockPtr total = local_.reduce(output, outputs_[output].shape);
    if (total) co_await crew_.reduce(*reduction, total, hosts_);
    if (site_.host == hosts_.front()) outputs_[output].pieces.push_back({total, total->box()});
    charge(stopwatch.seconds());
}

Task<Value> NodeRunner::scalar(int port, bool is_input) {
    Token token;
    if (!is_input) co_await settle(port);
    if (site_.host == hosts_.front())
        token = Token::whole(is_input ? firing_.inputs[port]->blocks.front()
                                      : outputs_[port].pieces.front().block);
    co_await crew_.broadcast(token, hosts_.front());
    co_return value_in(*token.pieces.front().block, site_.host_memory());
}

void NodeRunner::wait_for_devices() {
    const Stopwatch stopwatch;
    try {
        local_.synchronize();
    } catch (const Error& error) {
        throw failure_in(node_, firing_, error.what());
    }
    for (const Token& output : outputs_)
        for (const Piece& piece : output.pieces) piece.block->set_idle(true);
    charge(stopwatch.seconds());
}

void NodeRunner::count_replayed(long iterations, double seconds) {
    timing_.iterations += iterations;
    timing_.flops += flops_ * static_cast<double>(iterations);
    replayed_seconds_ += seconds;
    charge(seconds);
}

void NodeRunner::end_firing() {
    if (std::exchange(fired_, false)) timing_.firings++;
    for (Feed& feed : feeds_) feed.end_firing();
    if (fires_once_) return;
    firing_.inputs.clear();
    for (Token& output : outputs_) output.pieces.clear();
}

StageTiming NodeRunner::timing() const {
    StageTiming timing = timing_;
    timing.calc_seconds = local_.calc_seconds() + replayed_seconds_;
    // Time on a GPU may have been waited for by a neighbour.
    timing.seconds = std::max(timing.seconds, timing.calc_seconds);
    return timing;
}

}  // namespace udop
