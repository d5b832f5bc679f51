#include "verifier/examiner/steps_exam.hpp"

#include "base/pass.hpp"
#include "runtime/assemble.hpp"
#include "runtime/footprint.hpp"

namespace udop::examiner {
namespace {

/// The second starts from an iteration that is not 0.
constexpr int most_specimens = 2;
constexpr long most_made_up_bytes = 512 << 20;

/// What the port's reader sees of a token when it computes the domain, with the edges applied.
InputPtr as_read(const Token& token, const Port& port, const Box& domain, Memory& host) {
    const Order order{.port = port, .box = reach(domain, port, token.shape), .memory = host};
    return input_of(assemble(token, order), token.shape);
}

/// The pieces get blocks of their own, which have no margin that a reader could write into.
void add_piece(Token& token, const Block& source, const Box& box) {
    const BlockPtr block = allocate_block(source.memory(), source.type(), box);
    copy_box(source, *block, box);
    token.pieces.push_back({block, box});
}

/// The specimen with the inputs that this declaration of its node reads.
Specimen reread(const Node& node, Specimen specimen) {
    for (int input = 0; input < std::ssize(node.inputs); input++) {
        const Block& block = specimen.block(input);
        Token token{.shape = specimen.shape(input)};
        add_piece(token, block, intersect(block.box(), Box::of_shape(token.shape)));
        specimen.firing.inputs[input] = as_read(token, node.inputs[input], specimen.domain, block.memory());
    }
    return specimen;
}

/// Inner steps read the rim too, so it is varied with the rest.
Specimen varied_to_the_edges(const Node& node, Specimen specimen) {
    const Box domain =
        std::exchange(specimen.domain, Box::of_shape(split_extents(node, specimen.firing.extents)));
    specimen = varied(node, specimen);
    specimen.domain = domain;
    return specimen;
}

}  // namespace

StepsExam::StepsExam(const Dataflow& flow, Exam& single) : flow_(flow), single_(single) {
    if (node_.pure || !examinee_.subject.runs_in_copies) return;
    walker_.emplace(examinee_, stateful_copies);
    leaper_.emplace(examinee_, stateful_copies + 1);
}

void StepsExam::examine(const Specimen& specimen) {
    if (specimen.domain.empty() || ++specimens_ > most_specimens) return;
    const std::vector<long> lengths = lengths_from(specimen.firing.iteration);
    for (const long steps : lengths) compare(specimen, steps, specimens_ == 1 ? Depth::full : Depth::glance);

    if (specimens_ > 1 || !node_.pure || !examinee_.subject.takes_made_up_data ||
        bytes_touched(node_, specimen, specimen.domain) > most_made_up_bytes)
        return;
    const Specimen random = varied_to_the_edges(node_, specimen);
    for (const long steps : lengths) compare(random, steps, Depth::full);
}

void StepsExam::finish() {
    for (auto& entry : deepened_) entry.second.exam->finish();
    if (walker_) walker_->finish();
    if (leaper_) leaper_->finish();
}

// Each of the short lengths, which may have code of its own, and the longest. None passes the loop's count.
std::vector<long> StepsExam::lengths_from(long iteration) const {
    constexpr long short_lengths = 8;
    const long count = as_integer(flow_.settings[flow_.loops[node_.loop].count].value);
    const long longest = std::min(examinee_.subject.steps, count - iteration);
    std::vector<long> lengths;
    for (long steps = 2; steps <= longest; steps++)
        if (steps <= short_lengths || steps == longest) lengths.push_back(steps);
    return lengths;
}

void StepsExam::compare(const Specimen& specimen, long steps, Depth depth) {
    if (!single_.is_comparable(specimen)) return;
    const Result expected = one_by_one(specimen, steps);

    Exam* const exam = node_.pure ? &deepened_for(steps) : nullptr;
    Specimen leap = exam != nullptr ? reread(exam->examinee().node, specimen) : specimen;
    leap.firing.steps = steps;
    const Result found = exam != nullptr ? exam->examine(leap, depth) : leaper_->compute(leap, leap.domain);
    if (exam == nullptr) examinee_.report_strays(leap, found);
    // Another fault would explain the difference.
    if (!single_.is_comparable(specimen)) return;

    const Yardstick::Rerun rerun = exam != nullptr ? exam->rerun(leap) : nullptr;
    Yardstick yardstick = examinee_.subject.exact ? Yardstick::exact(node_, expected, rerun)
                                                  : Yardstick::rounding(node_, specimen, expected, rerun);
    if (const std::optional<Difference> difference = yardstick.check(found))
        examinee_.report(examinee_.finding(Fault::differs_from_single_steps, leap, leap.domain, *difference));
}

Result StepsExam::one_by_one(Specimen specimen, long steps) {
    Instance& instance = walker_ ? *walker_ : single_.instance();
    Result result = instance.compute(specimen, specimen.domain);
    for (long step = 1; step < steps && result.kind == Token::Kind::data; step++) {
        specimen = carried(specimen, result);
        result = instance.compute(specimen, specimen.domain);
    }
    return result;
}

Specimen StepsExam::carried(const Specimen& specimen, const Result& result) const {
    Specimen next = specimen;
    next.firing.iteration++;
    for (const Link& link : flow_.links) {
        if (!link.carry || link.loop != node_.loop) continue;
        const Port& output = node_.outputs[link.from.port];
        const Block& block = *result.outputs[link.from.port];
        Token token{.shape = shape_of(output, node_, result.extents).value()};
        add_piece(token, block, block.box());
        if (output.border != none)
            for (const Box& rim : subtract(Box::of_shape(token.shape), block.box()))
                add_piece(token, specimen.block(output.border), rim);
        next.firing.inputs[link.to.port] =
            as_read(token, node_.inputs[link.to.port], specimen.domain, examinee_.host);
        if (link.to.port == 0) next.firing.label = result.label;
    }
    bind_extents(node_, next.firing);
    return next;
}

Exam& StepsExam::deepened_for(long steps) {
    if (!deepened_.contains(steps)) {
        const int node = examinee_.subject.node;
        Dataflow flow = flow_;
        deepen_halos(flow, node, node + 1, steps);
        deepened_.try_emplace(steps, examinee_, flow.nodes[node]);
    }
    return *deepened_.at(steps).exam;
}

}  // namespace udop::examiner
