#include "runtime/team_runner.hpp"

#include "runtime/assemble.hpp"
#include "runtime/boundary.hpp"
#include "runtime/footprint.hpp"
#include "runtime/locality.hpp"
#include "runtime/reduction.hpp"

namespace udop {
namespace {

/// Moves a slab of each of the block's fields to the calling thread's memory.
void bring_near(const Block& block, const Box& slab, int stacked) {
    Box fields = slab;
    for (int axis = stacked; axis < slab.rank(); axis++) fields.end[axis] = fields.begin[axis] + 1;
    const std::size_t bytes = (slab.extent(stacked) - 1) * block.strides()[stacked] * size_of(block.type());
    for_each_point(fields, [&](const Point& first) {
        move_to_this_processor({block.address(first), bytes});
    });
}

std::string track_name(const Team& team, int core) {
    if (!team.on_gpu()) return "core " + std::to_string(core);
    return (team.memory.api == Api::cuda ? "GPU " : "OpenCL ") + std::to_string(team.memory.gpu);
}

}  // namespace

TeamRunner::TeamRunner(const Site& site, int node, int lane, const Team& team, int position)
    : site_(site),
      node_index_(node),
      node_(site.flow().nodes[node]),
      team_(team),
      position_(position),
      consumer_(site.layout.gang_index(node) + lane * site.layout.gangs().size()),
      memory_(site.memories.at(team.memory)),
      outputs_(node_.outputs.size()) {
    const Stage& stage = site.program().stages[node];
    for (const int worker : team.workers) {
        const int core = stage.workers[worker].core;
        Tracer::Track* const track = track_of(site.tracer, track_name(team, core));
        members_.push_back({.core = site.executor.core(core),
                            .shares = shares_of_worker(stage, worker),
                            .track = track,
                            .caller = {site.program(), node, site.kernels[node], memory_.device(),
                                       site.layout.fusion_of(node) == nullptr ? track : nullptr},
                            .partials = std::vector<BlockPtr>(node_.outputs.size())});
    }
}

Box TeamRunner::points_of(const Box& shares, const Point& grid) const {
    return points_of_shares(site_.program().stages[node_index_], grid, shares);
}

void TeamRunner::fill_initial(int input, const Value& value, Token& token) const {
    const Port& port = node_.inputs[input];
    const Box read = read_box(site_.program(), {node_index_, input}, team_.shares, token.shape);
    for (const Box& box : sources_of(read, port, token.shape))
        token.pieces.push_back({filled_block(site_.host_memory(), port.type, box, value), box});
}

BlockPtr TeamRunner::assemble_input(int input, const Firing& firing) const {
    const Token& token = firing.inputs[input]->token;
    const Box box =
        read_box(site_.program(), {node_index_, input}, team_.shares, token.shape, firing.extents);
    const Port& port = node_.inputs[input];
    Order order{.port = port,
                .box = box,
                .memory = memory_,
                .row_start = row_start(node_, port),
                .consumer = consumer_};
    constexpr std::size_t fewest_bytes_to_spread = std::size_t{1} << 20;
    if (team_.on_gpu() || !is_cut(port) || box.volume() * size_of(port.type) < fewest_bytes_to_spread)
        return assemble(token, order);

    order.spread = [&](const std::function<void(const Box&)>& fill) { spread(box, port, fill); };
    BlockPtr block = assemble(token, order);
    // A loop reads it often enough to repay moving pages that another core touched first.
    if (has_several_memory_nodes() && node_.loop != none && firing.iteration == 0)
        spread(box, port, [&](const Box& slab) { bring_near(*block, slab, stacked_axes(port)); });
    return block;
}

// Each worker gets a slab that holds most of its share, since a page lies near the core that touches it first.
void TeamRunner::spread(const Box& box, const Port& port, const std::function<void(const Box&)>& work) const {
    const int axis = stacked_axes(port);
    std::vector<Job> jobs;
    for (const Member& member : members_) {
        Box slab = box;
        slab.begin[axis] += share_begin(box.extent(axis), std::ssize(members_), std::ssize(jobs));
        slab.end[axis] =
            box.begin[axis] + share_begin(box.extent(axis), std::ssize(members_), std::ssize(jobs) + 1);
        jobs.push_back({.core = &member.core, .work = [&work, slab] {
                            if (!slab.empty()) work(slab);
                        }});
    }
    Core::current().run_all(jobs);
}

void TeamRunner::bind_inputs(const Firing& firing) {
    for (Member& member : members_) {
        for (int index = 0; index < std::ssize(firing.inputs); index++) {
            const InputToken& input = *firing.inputs[index];
            if (!input.is_fused) member.caller.set_input(index, *input.blocks[position_], input.token.shape);
        }
    }
}

void TeamRunner::bind_outputs(const Firing& firing, const std::vector<Rim>& rims,
                              std::vector<Token>& tokens) {
    shape_outputs(firing);
    for (int index = 0; index < std::ssize(outputs_); index++) {
        const Port& port = node_.outputs[index];
        const Point& shape = firing.shapes.outputs[index];
        Output& output = *outputs_[index];
        if (output.rim != rims[index].identity) {
            output.rim = rims[index].identity;
            output.tag = fresh_tag();
        }
        if (!port.reduction) {
            output.block = allocate_block(memory_, port.type, output.allocated, output.packing, output.tag);
            tokens[index].pieces.push_back({output.block, output.written});
        }
        for (Member& member : members_)
            member.caller.set_output(index, port.reduction ? *member.partials[index] : *output.block, shape);
    }
}

Box TeamRunner::room_for_output(int output, const std::optional<Box>& needed) const {
    return needed ? hull(outputs_[output]->allocated, *needed) : outputs_[output]->allocated;
}

BlockPtr TeamRunner::allocate_output(int output, const std::optional<Box>& needed) const {
    return allocate_block(memory_, node_.outputs[output].type, room_for_output(output, needed),
                          outputs_[output]->packing);
}

void TeamRunner::shape_outputs(const Firing& firing) {
    for (int index = 0; index < std::ssize(outputs_); index++) {
        const Point& shape = firing.shapes.outputs[index];
        if (!outputs_[index] || outputs_[index]->shape != shape) reshape_output(index, shape);
    }
}

// A reader without strides would have to copy a padded array, which only a loop that carries it repays.
Packing TeamRunner::packing_for_readers(int output) const {
    const Port& port = node_.outputs[output];
    bool is_carried = false, has_dense_reader = false;
    long start = row_start(node_, port);
    for (const int index : site_.layout.links_from(node_index_)) {
        const Link& link = site_.flow().links[index];
        if (link.from.port != output) continue;
        const Node& reader = site_.flow().nodes[link.to.node];
        const bool takes_strides = is_cut(reader.inputs[link.to.port]);
        is_carried |= link.carry && takes_strides;
        has_dense_reader |= !takes_strides;
        if (start == 0) start = row_start(reader, reader.inputs[link.to.port]);
    }
    return packing_of(port, memory_, is_cut(port) && (is_carried || !has_dense_reader), start);
}

void TeamRunner::start_reductions(Member& member) const {
    for (std::size_t index = 0; index < outputs_.size(); index++) {
        if (const BlockPtr& partial = member.partials[index])
            copy_box(*outputs_[index]->block, *partial, partial->box());
    }
}

void TeamRunner::reshape_output(int output, const Point& shape) {
    const Port& port = node_.outputs[output];
    const Box written = written_box(site_.program(), {node_index_, output}, team_.shares, shape);
    Output& reshaped = outputs_[output].emplace(
        Output{shape, written, with_margin(output, written, shape), packing_for_readers(output)});
    if (!port.reduction) return;

    reshaped.block = allocate_block(memory_, port.type, written);
    copy_box(*identity_block(site_.host_memory(), port.type, *port.reduction, shape), *reshaped.block,
             written);
    for (Member& member : members_) member.partials[output] = allocate_block(memory_, port.type, written);
}

// Room for the halos of consumers that read this very share lets them use the block where it is.
Box TeamRunner::with_margin(int output, const Box& written, const Point& shape) const {
    if (node_.split.empty() || written.empty()) return written;
    Box allocated = written;
    for (const int index : site_.layout.links_from(node_index_)) {
        const Link& link = site_.flow().links[index];
        if (link.from.port != output) continue;
        for (const Team& consumer : site_.layout.teams(link.to.node, 0)) {
            if (consumer.host == team_.host && consumer.memory == team_.memory &&
                written.contains(centre_box(site_.program(), link.to, consumer.shares, shape))) {
                allocated = hull(allocated, read_box(site_.program(), link.to, consumer.shares, shape));
            }
        }
    }
    return allocated;
}

void TeamRunner::compute(Member& member, const Firing& firing, Shipment* shipment) {
    const Point extents = split_extents(node_, firing.extents);
    const Box share = points_of(member.shares, extents);
    const Box interior = inside_rim(node_, extents);

    copy_rims(firing, share, interior);
    start_reductions(member);
    Box box = intersect(share, interior);
    member.verdict.reset();
    const auto fire = [&](const Box& part) {
        if (!part.empty()) member.verdict = std::max(member.verdict, {member.caller.fire(firing, part)});
    };
    if (shipment != nullptr) {
        const Box later = shipment->interior_of(box, team_.on_gpu());
        for (const Box& slab : subtract(box, later)) fire(slab);
        shipment->arrive();
        box = later;
    }
    fire(box);
}

void TeamRunner::copy_rims(const Firing& firing, const Box& share, const Box& interior) {
    for (std::size_t index = 0; index < outputs_.size(); index++) {
        const Port& port = node_.outputs[index];
        const Output& output = *outputs_[index];
        if (port.border == none || output.block->buffer().tag() == output.tag) continue;
        const Block& input = *firing.inputs[port.border]->blocks[position_];
        for (const Box& slab : subtract(share, interior))
            copy_box(input, *output.block, project(slab, port, output.shape));
    }
}

void TeamRunner::release_outputs() {
    for (std::size_t index = 0; index < outputs_.size(); index++) {
        Output& output = *outputs_[index];
        if (!node_.outputs[index].reduction)
            std::exchange(output.block, nullptr)->buffer().set_tag(output.tag);
    }
}

}  // namespace udop
