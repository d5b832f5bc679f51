#include "verifier/examiner/diagnosis.hpp"

#include <utility>

#include "runtime/footprint.hpp"

namespace udop::examiner {

Finding undefined_output(const Examinee& examinee, const Specimen& specimen, const Result& among_zeros,
                         const Result& poisoned, Poison poison, const Difference& difference) {
    const bool untouched = difference.output != none &&
                           holds(*among_zeros.outputs[difference.output], difference.at, Poison::zero) &&
                           holds(*poisoned.outputs[difference.output], difference.at, poison) &&
                           !examinee.node.outputs[difference.output].reduction;
    return examinee.finding(untouched ? Fault::leaves_unwritten : Fault::reads_undefined, specimen,
                            poisoned.box, difference);
}

bool Diagnosis::explain(const Result& result, const Staging& staging) {
    // On a GPU, stray writes race with the proper ones, which would pass for state.
    if (examinee_.subject.on_gpu && examinee_.subject.strideless.empty() &&
        std::ranges::any_of(result.strays, &Stray::is_write)) {
        examinee_.report_strays(specimen_, result);
        hopeless_ = true;
    }
    if (hopeless_) return true;
    if (!std::exchange(screened_, true)) hopeless_ = keeps_state(base_, {}) || ignores_strides();
    hopeless_ = hopeless_ || (&result != &base_ && keeps_state(result, staging));
    if (hopeless_) return true;
    examinee_.report_strays(specimen_, result);
    return senses_poison(result, staging) || !result.strays.empty();
}

bool Diagnosis::keeps_state(const Result& result, const Staging& staging) {
    const auto difference =
        Yardstick::exact(node_, result).check(instance_.compute(specimen_, result.box, {staging}));
    if (difference)
        examinee_.report(examinee_.finding(Fault::keeps_state, specimen_, result.box, *difference));
    return difference.has_value();
}

// A kernel that goes by its strides sees the same whatever they are, even where it overreaches.
bool Diagnosis::ignores_strides() {
    Finding finding = examinee_.finding(Fault::ignores_strides, specimen_, base_.box);
    finding.ports = examinee_.subject.strideless;
    if (finding.ports.empty() && !node_.split.empty()) {
        const Staging padded{Spacing::padded}, repadded{Spacing::repadded};
        const Result expected = instance_.compute(specimen_, base_.box, {padded});
        for (int port = 0; port < ports_; port++) {
            if (!is_cut(port_at(port)) || port_at(port).axes.size() < 2) continue;
            if (Yardstick::exact(node_, expected)
                    .check(instance_.compute(specimen_, base_.box, {padded, port, repadded})))
                finding.ports.push_back(port_at(port).name);
        }
    }
    if (!finding.ports.empty()) examinee_.report(finding);
    return !finding.ports.empty();
}

bool Diagnosis::senses_poison(const Result& result, Staging staging) {
    staging.poison = Poison::zero;
    const Result among_zeros = instance_.compute(specimen_, result.box, {staging});
    Yardstick yardstick = Yardstick::exact(node_, among_zeros);
    bool sensed = false;
    for (int port = 0; port < ports_; port++) {
        const bool is_input = port < std::ssize(node_.inputs);
        for (const Poison poison : harsh_poisons) {
            const Staging odd{staging.spacing, poison, staging.flush_end};
            const Result poisoned = instance_.compute(specimen_, result.box, {staging, port, odd});
            const std::optional<Difference> difference = yardstick.check(poisoned);
            if (!difference) continue;
            Finding finding =
                undefined_output(examinee_, specimen_, among_zeros, poisoned, poison, *difference);
            if (is_input) {
                finding.fault = Fault::senses_surroundings;
                finding.ports.insert(finding.ports.begin(), port_at(port).name);
            }
            examinee_.report(finding);
            sensed = true;
            break;
        }
    }
    return sensed;
}

const Port& Diagnosis::port_at(int ordinal) const {
    return ordinal < std::ssize(node_.inputs) ? node_.inputs[ordinal]
                                              : node_.outputs[ordinal - node_.inputs.size()];
}

}  // namespace udop::examiner
