#include "verifier/examiner/examinee.hpp"

#include "runtime/footprint.hpp"
#include "runtime/stopwatch.hpp"

namespace udop::examiner {
namespace {

Port without_halo(Port port) {
    for (Axis& axis : port.axes) {
        axis.halo = axis.margin = 0;
        axis.boundary = Boundary::zero;
    }
    return port;
}

}  // namespace

Examinee::Examinee(const Dataflow& flow, const Brief& brief, int subject, std::vector<KernelCode> copies,
                   Memory& host, Memory& memory, Journal& journal)
    : index(subject),
      subject(brief.subjects[subject]),
      program{.flow = {.settings = flow.settings, .nodes = {flow.nodes[this->subject.node]}},
              .stages = {{.kernel = this->subject.kernel}}},
      copies(std::move(copies)),
      host(host),
      memory(memory),
      journal_(journal),
      time_limit_(brief.time_limit) {}

Examinee::Examinee(const Examinee& original, const Node& declared)
    : index(original.index),
      subject(original.subject),
      program{.flow = {.settings = original.program.flow.settings, .nodes = {declared}},
              .stages = original.program.stages},
      copies(original.copies),
      host(original.host),
      memory(original.memory),
      journal_(original.journal_),
      time_limit_(original.time_limit_) {}

bool Examinee::is_sound() const {
    return std::ranges::none_of(journal_.report().findings, [&](const Finding& finding) {
        return finding.subject == index && !finding.made_up && finding.fault != Fault::disagrees;
    });
}

std::size_t Examinee::finding_count() const {
    return std::ranges::count_if(journal_.report().findings, [&](const Finding& finding) {
        return finding.subject == index && finding.fault != Fault::disagrees;
    });
}

Finding Examinee::finding(Fault fault, const Specimen& specimen, const Box& box) const {
    return {.subject = index,
            .fault = fault,
            .box = to_string(box),
            .firing = specimen.firing.index,
            .iteration = specimen.firing.iteration,
            .steps = specimen.firing.steps,
            .made_up = specimen.made_up};
}

Finding Examinee::finding(Fault fault, const Specimen& specimen, const Box& box,
                          const Difference& difference) const {
    Finding made = finding(fault, specimen, box);
    if (difference.output != none) made.ports = {node.outputs[difference.output].name};
    made.point = to_string(difference.at);
    made.found = difference.found;
    made.expected = difference.expected;
    return made;
}

Finding Examinee::finding(const Specimen& specimen, const Stray& stray) const {
    const Port& port = (stray.is_input ? node.inputs : node.outputs)[stray.port];
    const Fault on_output = stray.is_write ? Fault::writes_outside_box : Fault::reads_outside_box;
    const Fault on_input = stray.is_write ? Fault::writes_input : Fault::reads_outside_array;
    Finding made = finding(stray.is_input ? on_input : on_output, specimen, stray.box);
    made.ports = {port.name};
    made.point = to_string(stray.at);
    if (made.fault != Fault::reads_outside_array) return made;

    made.expected = to_string(specimen.shape(stray.port));
    const Box centre = reach(stray.box, without_halo(port), specimen.shape(stray.port));
    for (int axis = 0; axis < centre.rank(); axis++) {
        const long distance =
            std::max(centre.begin[axis] - stray.at[axis], stray.at[axis] - centre.end[axis] + 1);
        const long halo = port.axes[axis].halo + port.axes[axis].margin;
        if (port.axes[axis].split_axis == none || distance <= std::max(halo, made.distance)) continue;
        made.fault = Fault::reads_past_halo;
        made.distance = distance;
        made.halo = halo;
    }
    return made;
}

void Examinee::report(const Finding& finding) {
    std::vector<Finding>& findings = journal_.report().findings;
    if (std::ranges::any_of(findings, [&](const Finding& known) { return is_repeat(finding, known); }))
        return;
    findings.push_back(finding);
    journal_.save();
}

void Examinee::report_strays(const Specimen& specimen, const Result& result) {
    std::vector<Finding> findings;
    for (const Stray& stray : result.strays) findings.push_back(finding(specimen, stray));
    std::ranges::stable_sort(findings, std::greater(), &Finding::distance);
    for (const Finding& finding : findings) report(finding);
}

void Examinee::watch(Finding context, const std::function<void()>& work) {
    // A kernel that iterates may never converge on made-up data, which is no reason to keep the user waiting.
    const long patience = 2 + static_cast<long>(50 * slowest_call_);
    context.subject = index;
    const Stopwatch stopwatch;
    journal_.watch(context, context.made_up ? std::min(patience, time_limit_) : time_limit_, work);
    if (!context.made_up) slowest_call_ = std::max(slowest_call_, stopwatch.seconds());
}

}  // namespace udop::examiner
