#include "runtime/team_runner.hpp"

#include "runtime/assemble.hpp"
#include "runtime/boundary.hpp"
#include "runtime/footprint.hpp"
#include "runtime/reduction.hpp"

namespace udop {

TeamRunner::TeamRunner(const Site& site, int node, int lane, const Team& team, int position)
    : site_(site),
      node_index_(node),
      node_(site.flow().nodes[node]),
      team_(team),
      position_(position),
      consumer_(site.layout.gang_index(node) + lane * site.layout.gangs().size()),
      memory_(site.memories.at(team.gpu)),
      rim_widths_(rim_widths(node_)),
      outputs_(node_.outputs.size()) {
    const Stage& stage = site.program().stages[node];
    for (const int worker : team.workers) {
        members_.push_back({.core = site.executor.core(stage.workers[worker].core),
                            .shares = shares_of_worker(stage, worker),
                            .caller = {site.program(), node, site.kernels[node], memory_.device()},
                            .partials = std::vector<BlockPtr>(node_.outputs.size())});
    }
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
    return assemble(token,
                    {.port = node_.inputs[input], .box = box, .memory = memory_, .consumer = consumer_});
}

void TeamRunner::bind_inputs(const Firing& firing) {
    for (Member& member : members_) {
        for (int index = 0; index < std::ssize(firing.inputs); index++) {
            const Input& input = *firing.inputs[index];
            member.caller.set_input(index, *input.blocks[position_], input.token.shape);
        }
    }
}

void TeamRunner::bind_outputs(const Firing& firing, const std::vector<Rim>& rims) {
    for (int index = 0; index < std::ssize(outputs_); index++) {
        const Port& port = node_.outputs[index];
        const Point& shape = firing.shapes.outputs[index];
        if (!outputs_[index] || outputs_[index]->shape != shape) reshape_output(index, shape);

        Output& output = *outputs_[index];
        if (output.rim != rims[index].identity) {
            output.rim = rims[index].identity;
            output.tag = fresh_tag();
        }
        if (!port.reduction)
            output.block =
                allocate_block(memory_, port.type, output.allocated, stacked_axes(port), output.tag);
        for (Member& member : members_)
            member.caller.set_output(index, port.reduction ? *member.partials[index] : *output.block, shape);
    }
}

void TeamRunner::reshape_output(int output, const Point& shape) {
    const Port& port = node_.outputs[output];
    const Box written = written_box(site_.program(), {node_index_, output}, team_.shares, shape);
    Output& reshaped = outputs_[output].emplace(Output{shape, written, with_margin(output, written, shape)});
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
            if (consumer.host == team_.host && consumer.gpu == team_.gpu &&
                written.contains(centre_box(site_.program(), link.to, consumer.shares, shape))) {
                allocated = hull(allocated, read_box(site_.program(), link.to, consumer.shares, shape));
            }
        }
    }
    return allocated;
}

void TeamRunner::compute(Member& member, const Firing& firing) {
    const Point extents = split_extents(node_, firing.extents);
    const Box share = share_of(extents, site_.program().stages[node_index_].parts, member.shares);
    Box interior{rim_widths_, extents};
    for (int axis = 0; axis < extents.rank(); axis++) interior.end[axis] -= rim_widths_[axis];

    copy_rims(firing, share, interior);
    for (std::size_t index = 0; index < outputs_.size(); index++) {
        if (const BlockPtr& partial = member.partials[index])
            copy_box(*outputs_[index]->block, *partial, partial->box());
    }
    const Box box = intersect(share, interior);
    member.verdict.reset();
    if (!box.empty()) member.verdict = member.caller.fire(firing, box);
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

Piece TeamRunner::take_output(int output) {
    Output& taken = *outputs_[output];
    taken.block->buffer().set_tag(taken.tag);
    return {std::move(taken.block), taken.written};
}

}  // namespace udop
