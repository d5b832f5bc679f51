#include "runtime/straight_call.hpp"

#include <algorithm>
#include <cstddef>

#include "runtime/local_stage.hpp"

namespace udop {

StraightCall::StraightCall(const Site& site, const Wiring& wiring, int node, std::vector<const Slot*> inputs,
                           BoundCall& bound)
    : bound_(bound),
      flow_(site.flow()),
      node_(flow_.nodes[node]),
      caller_(site.program(), node, site.kernels[node], nullptr),
      extents_(fixed_extents(node_)),
      box_(Box::of_shape(split_extents(node_, extents_))),
      inputs_(std::move(inputs)) {
    const Stage& stage = site.program().stages[node];
    if (!site.kernels[node].fire) throw lack_of_kernel(node_, stage);
    if (writes_label(node_, stage)) own_label_.emplace();
    bind(site, site.kernels[node].fire);

    for (const int link : site.layout.links_to(node)) {
        if (wiring.is_inner(link) && wiring.entrance(link) != nullptr)
            feedback_.push_back(wiring.entrance(link));
        shapes_vary_ |= !wiring.is_belt(link) && !node_.inputs[flow_.links[link].to.port].axes.empty();
    }
    for (const int link : site.layout.links_from(node))
        if (Exit* exit = wiring.exit(link)) exits_.emplace_back(exit, &outputs_[flow_.links[link].from.port]);
    bound_.is_bare = feedback_.empty() && exits_.empty() && !own_label_ && !shapes_vary_;
}

void StraightCall::bind(const Site& site, const KernelCode::Function& code) {
    udop_call arguments = caller_.common_arguments(box_);
    arguments.dimensions = extents_.data();
    if (!inputs_.empty()) arguments.label = inputs_.front()->label;
    if (own_label_) arguments.label = own_label_->data();

    for (int input = 0; input < std::ssize(inputs_); input++)
        caller_.set_input(input, *inputs_[input]->block, inputs_[input]->block->box().end);
    for (const Port& port : node_.outputs) {
        const Slot& slot = outputs_.emplace_back(site.host_memory(), port.type, declared_shape(port, node_),
                                                 arguments.label);
        caller_.set_output(static_cast<int>(outputs_.size()) - 1, *slot.block, slot.shape);
    }
    const auto* const plain = code.target<BoundCall::Function>();
    bound_ = {arguments, plain != nullptr ? *plain : call_code, &code, node_.name.c_str()};
}

int StraightCall::call_code(udop_call* arguments) {
    static_assert(std::is_standard_layout_v<BoundCall> && offsetof(BoundCall, arguments) == 0);
    const void* const code = reinterpret_cast<const BoundCall*>(arguments)->context;
    return (*static_cast<const KernelCode::Function*>(code))(arguments);
}

bool StraightCall::passes_gap() {
    if (std::ranges::count(inputs_, Token::Kind::gap, &Slot::kind) == 0) return false;
    gaps_++;
    mark_outputs(Token::Kind::gap);
    pass_on();
    return true;
}

void StraightCall::mark_outputs(Token::Kind kind) {
    for (Slot& output : outputs_) output.kind = kind;
}

void StraightCall::check_shapes() const {
    if (std::ranges::all_of(inputs_, [](const Slot* slot) { return slot->shape == slot->block->box().end; }))
        return;
    Firing firing{.shapes = resolve_shapes(node_, extents_)};
    for (const Slot* slot : inputs_) firing.inputs.push_back(make_input({.shape = slot->shape}));
    check_inputs(node_, firing);
}

StageTiming StraightCall::timing(long firings_of_run, double untimed_seconds) const {
    const long count = firings(firings_of_run);
    const double seconds = times_.seconds() + untimed_seconds;
    const long iterations = std::max(count, std::ssize(times_.samples()));
    const double flops =
        node_.flops && count > 0 ? as_real(evaluate_over(*node_.flops, flow_, node_, extents_).value()) : 0;
    return {.node = node_.name,
            .firings = count,
            .iterations = iterations,
            .seconds = seconds,
            .calc_seconds = seconds,
            .flops = flops * static_cast<double>(iterations),
            .samples = times_.samples()};
}

}  // namespace udop
