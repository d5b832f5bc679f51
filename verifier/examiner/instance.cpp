#include "verifier/examiner/instance.hpp"

#include <utility>

#include "runtime/footprint.hpp"
#include "runtime/reduction.hpp"
#include "verifier/examiner/boxes.hpp"

namespace udop::examiner {
namespace {

void merge(const Node& node, Result& total, const Result& part) {
    total.kind = std::max(total.kind, part.kind);
    if (part.box.begin == total.box.begin) total.label = part.label;
    total.strays.insert(total.strays.end(), part.strays.begin(), part.strays.end());
    if (total.kind != Token::Kind::data) return total.outputs.clear();
    for (std::size_t output = 0; output < total.outputs.size(); output++) {
        const Block& block = *part.outputs[output];
        if (const std::optional<Reduction>& reduction = node.outputs[output].reduction)
            combine(*reduction, *total.outputs[output], block);
        else
            copy_box(block, *total.outputs[output], block.box());
    }
}

}  // namespace

Result blank_result(const Examinee& examinee, const Firing& firing, const Box& box) {
    Result result{.label = firing.label, .extents = firing.extents, .box = box};
    for (std::size_t output = 0; output < firing.shapes.outputs.size(); output++) {
        const Port& port = examinee.node.outputs[output];
        const Point& shape = firing.shapes.outputs[output];
        result.outputs.push_back(port.reduction
                                     ? identity_block(examinee.host, port.type, *port.reduction, shape)
                                     : allocate_block(examinee.host, port.type, project(box, port, shape)));
    }
    return result;
}

Instance::Instance(Examinee& examinee, int copy)
    : examinee_(examinee),
      node_(examinee.node),
      code_(examinee.copies.at(copy)),
      is_spare_(!node_.pure && copy > 0),
      caller_(examinee.program, 0, code_, examinee.memory.device()) {
    watch({.function = "SETUP"}, [&] { caller_.setup(); });
}

void Instance::finish() {
    watch({.function = "FINISH"}, [&] { caller_.finish(); });
}

void Instance::watch(Finding context, const std::function<void()>& work) {
    // Only a spare copy makes several steps, so a failure in those is the kernel's own.
    context.in_spare_copy = is_spare_ && context.steps == 1;
    examinee_.watch(std::move(context), work);
}

Result Instance::apply_shape(Firing& firing) {
    Token::Kind kind = Token::Kind::data;
    if (code_.shape) {
        kind = caller_.choose_shape(firing);
        firing.label = caller_.label();
        for (std::size_t index = 0; index < firing.extents.size(); index++)
            if (firing.extents[index] < 0) firing.extents[index] = caller_.extents()[index];
    }
    if (kind == Token::Kind::data) {
        firing.shapes = resolve_shapes(node_, firing.extents);
        check_inputs(node_, firing);
    }
    return {.kind = kind, .label = firing.label, .extents = firing.extents};
}

Result Instance::choose_shape(const Specimen& specimen) {
    const Conditions conditions;
    Bench bench(examinee_, caller_, conditions, Box::of_shape(split_extents(node_, specimen.firing.extents)));
    for (int input = 0; code_.shape && input < std::ssize(node_.inputs); input++)
        bench.stage_input(specimen.block(input), specimen.shape(input), specimen.block(input).box());
    Firing firing = specimen.firing;
    Result result;
    watch(examinee_.finding(Fault::fails, specimen, {}),
          [&] { bench.run([&] { result = apply_shape(firing); }); });
    bench.collect(result);
    return result;
}

std::vector<Box> Instance::pieces_of(const Specimen& specimen, const Box& box) const {
    constexpr long most_bytes = 256 << 20;
    if (node_.split.empty()) return {box};
    const Point extents = split_extents(node_, specimen.firing.extents), parts(examinee_.subject.parts);
    std::vector<Box> pieces;
    for_each_point(Box::of_shape(parts), [&](const Point& at) {
        const Box share = intersect(box, share_of(extents, parts, box_of(at)));
        if (share.empty()) return;
        const long bytes = bytes_touched(node_, specimen, share);
        // Cutting does not shrink what every box reads.
        const long least = bytes_touched(node_, specimen, box_of(share.begin));
        std::ranges::copy(slabs_of(share, 0, 1 + bytes / std::max(most_bytes, 4 * least)),
                          back_inserter(pieces));
    });
    return pieces;
}

Result Instance::compute(const Specimen& specimen, const Box& box, const Conditions& conditions) {
    const std::vector<Box> pieces = pieces_of(specimen, box);
    if (pieces.size() == 1) return call(specimen, box, conditions);
    Result total = blank_result(examinee_, specimen.firing, box);
    for (const Box& piece : pieces) merge(node_, total, call(specimen, piece, conditions));
    return total;
}

Result Instance::call(const Specimen& specimen, const Box& box, const Conditions& conditions) {
    Bench bench(examinee_, caller_, conditions, box);
    for (int input = 0; input < std::ssize(node_.inputs); input++)
        bench.stage_input(specimen.block(input), specimen.shape(input),
                          reach(box, node_.inputs[input], specimen.shape(input)));
    Firing firing = specimen.firing;
    Result result;
    watch(examinee_.finding(Fault::fails, specimen, box), [&] {
        if (node_.split.empty()) bench.run([&] { result = apply_shape(firing); });
        if (result.kind != Token::Kind::data) return;
        result = blank_result(examinee_, firing, box);
        for (std::size_t output = 0; output < result.outputs.size(); output++)
            bench.stage_output(*result.outputs[output], firing.shapes.outputs[output]);
        bench.run([&] { result.kind = caller_.fire(firing, box); });
        result.label = caller_.label();
    });
    bench.collect(result);
    if (result.kind != Token::Kind::data) result.outputs.clear();
    examinee_.tally().calls++;
    return result;
}

void Instance::compute_unguarded(const Specimen& specimen, Result& result) {
    for (int input = 0; input < std::ssize(node_.inputs); input++)
        caller_.set_input(input, specimen.block(input), specimen.shape(input));
    Firing firing = specimen.firing;
    if (node_.split.empty()) result.kind = apply_shape(firing).kind;
    if (std::exchange(result.extents, firing.extents) != firing.extents || result.kind != Token::Kind::data)
        return;
    for (int output = 0; output < std::ssize(result.outputs); output++)
        caller_.set_output(output, *result.outputs[output], firing.shapes.outputs[output]);
    result.kind = caller_.fire(firing, result.box);
    result.label = caller_.label();
}

}  // namespace udop::examiner
