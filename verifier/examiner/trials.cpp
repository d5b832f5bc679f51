#include "verifier/examiner/trials.hpp"

#include "runtime/reduction.hpp"
#include "verifier/examiner/diagnosis.hpp"

namespace udop::examiner {
namespace {

class Trials {
public:
    Trials(Exam& exam, const Specimen& specimen, const Result& base)
        : exam_(exam), specimen_(specimen), base_(base) {}

    void run(const std::vector<Cutting>& cuttings) {
        long budget = std::max(1L << 30, 6 * bytes_touched(node_, specimen_, base_.box));
        for (const Cutting& cutting : cuttings) {
            long bytes = 0;
            for (const Box& part : cutting.parts) bytes += bytes_touched(node_, specimen_, part);
            if (bytes > budget) continue;
            budget -= bytes;
            if (!is_settled()) try_cutting(cutting);
        }
        if (!base_.strays.empty()) diagnosis_.explain(base_, {});
    }

private:
    [[nodiscard]] bool is_settled() const { return diagnosis_.is_hopeless() || diagnoses_ >= most_diagnoses; }

    Yardstick yardstick_for(const Result& expected) {
        const Yardstick::Rerun rerun = &expected == &base_ ? exam_.rerun(specimen_) : nullptr;
        return examinee_.subject.exact || node_.split.empty()
                   ? Yardstick::exact(node_, expected, rerun)
                   : Yardstick::rounding(node_, specimen_, expected, rerun);
    }

    void try_cutting(const Cutting& cutting) {
        Result total = blank_result(examinee_, specimen_.firing, box_of(cutting.whole.begin));
        for (const Box& part : cutting.parts) {
            const Result result = instance_.compute(specimen_, part, {cutting.staging});
            const std::optional<Difference> difference = against_base_.check(result);
            if (difference || !result.strays.empty()) return diagnose(result, cutting.staging, difference);
            if (reduces_) accumulate(total, result);
        }
        if (!reduces_ || cutting.parts.size() == 1) return;
        if (cutting.whole == base_.box) return check_total(cutting, total, base_);
        const Result whole = instance_.compute(specimen_, cutting.whole);
        check_total(cutting, total, whole);
        check_accumulation(whole);
    }

    void diagnose(const Result& result, const Staging& staging, const std::optional<Difference>& difference) {
        const std::size_t known = examinee_.finding_count();
        if (!diagnosis_.explain(result, staging) && !examinee_.has_findings())
            examinee_.report(examinee_.finding(Fault::depends_on_box, specimen_, result.box, *difference));
        if (examinee_.finding_count() == known) diagnoses_++;
    }

    void accumulate(Result& total, const Result& part) {
        for (std::size_t output = 0; output < part.outputs.size(); output++) {
            const std::optional<Reduction>& reduction = node_.outputs[output].reduction;
            if (!reduction) continue;
            combine(*reduction, *total.outputs[output], *part.outputs[output]);
            terms_[output] = std::max(terms_[output], largest_magnitude(*part.outputs[output]) /
                                                          static_cast<double>(part.box.volume()));
        }
    }

    std::optional<Difference> compare_reductions(Result found, const Result& expected) {
        Yardstick yardstick = yardstick_for(expected);
        found.box = expected.box;
        found.label = expected.label;
        for (int output = 0; output < std::ssize(found.outputs); output++) {
            if (!node_.outputs[output].reduction) found.outputs[output] = expected.outputs[output];
            if (is_floating_sum(node_.outputs[output]))
                yardstick.allow_for_terms(output,
                                          terms_[output] * static_cast<double>(expected.box.volume()));
        }
        return yardstick.check(found);
    }

    void check_total(const Cutting& cutting, const Result& total, const Result& whole) {
        const std::optional<Difference> difference = compare_reductions(total, whole);
        if (!difference || examinee_.has_findings()) return;
        for (const Box& part : cutting.parts)
            if (diagnosis_.explain(instance_.compute(specimen_, part, {cutting.staging}), cutting.staging))
                return;
        // Whether a NaN or an overflow survives may depend on the order of the terms.
        const int output = difference->output;
        if (is_finite(*total.outputs[output], difference->at) &&
            is_finite(*whole.outputs[output], difference->at))
            examinee_.report(
                examinee_.finding(Fault::miscounts_reduction, specimen_, whole.box, *difference));
    }

    /// Starts each reduction from a value that it must not lose.
    void check_accumulation(const Result& from_identity) {
        if (instance_.pieces_of(specimen_, from_identity.box).size() > 1) return;
        Result expected = from_identity;
        Conditions conditions{.starts = from_identity.outputs};
        for (std::size_t output = 0; output < expected.outputs.size(); output++) {
            if (!node_.outputs[output].reduction) continue;
            const Block& own = *from_identity.outputs[output];
            conditions.starts[output] = memorable_start(node_.outputs[output], own);
            expected.outputs[output] = memorable_start(node_.outputs[output], own);
            combine(*node_.outputs[output].reduction, *expected.outputs[output], own);
        }
        const Result found = instance_.compute(specimen_, expected.box, conditions);
        const std::optional<Difference> difference = compare_reductions(found, expected);
        if (difference && is_finite(*from_identity.outputs[difference->output], difference->at) &&
            !diagnosis_.explain(from_identity, {}))
            examinee_.report(
                examinee_.finding(Fault::overwrites_reduction, specimen_, found.box, *difference));
    }

    [[nodiscard]] BlockPtr memorable_start(const Port& port, const Block& own) const {
        const Value start =
            is_integer(port.type) ? Value(std::int64_t{7}) : Value(7 + largest_magnitude(own));
        BlockPtr block = filled_block(examinee_.host, port.type, own.box(), start);
        if (port.reduction != Reduction::sum)
            fill(*block, block->box(), port.reduction == Reduction::min ? Poison::low : Poison::high);
        return block;
    }

    static constexpr int most_diagnoses = 64;  // That find nothing new.

    Exam& exam_;
    const Specimen& specimen_;
    const Result& base_;
    Examinee& examinee_ = exam_.examinee();
    Instance& instance_ = exam_.instance();
    const Node& node_ = examinee_.node;
    const bool reduces_ =
        !node_.split.empty() && base_.kind == Token::Kind::data &&
        std::ranges::any_of(node_.outputs, [](const Port& port) { return port.reduction.has_value(); });
    Diagnosis diagnosis_{examinee_, instance_, specimen_, base_};
    Yardstick against_base_ = yardstick_for(base_);
    std::vector<double> terms_ = std::vector<double>(node_.outputs.size());  // The largest mean term seen.
    int diagnoses_ = 0;
};

}  // namespace

void run_trials(Exam& exam, const Specimen& specimen, const Result& base,
                const std::vector<Cutting>& cuttings) {
    Trials(exam, specimen, base).run(cuttings);
}

}  // namespace udop::examiner
