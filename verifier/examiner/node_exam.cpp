#include "verifier/examiner/node_exam.hpp"

#include <utility>

#include "runtime/footprint.hpp"
#include "verifier/examiner/boxes.hpp"

namespace udop::examiner {

NodeExam::NodeExam(const Dataflow& flow, const std::vector<Examinee*>& examinees, long tokens)
    : flow_(flow), node_(examinees.front()->node), host_(examinees.front()->host), tokens_(tokens) {
    for (Examinee* examinee : examinees) candidates_.push_back({*examinee});
}

// All the work is done in place of SHAPE, which the executor calls even for a token without points.
KernelCode NodeExam::code() {
    return {.fire =
                [this](udop_call* call) {
                    deliver(*call);
                    return 0;
                },
            .setup =
                [this](udop_call*) {
                    for (Candidate& candidate : candidates_) {
                        candidate.exam =
                            (node_.pure ? make_pure_exam : make_stateful_exam)(candidate.examinee);
                        if (candidate.examinee.subject.steps > 1)
                            candidate.steps_exam = std::make_unique<StepsExam>(flow_, *candidate.exam);
                    }
                    return 0;
                },
            .finish =
                [this](udop_call*) {
                    for (Candidate& candidate : candidates_) {
                        if (candidate.steps_exam) candidate.steps_exam->finish();
                        candidate.exam->finish();
                    }
                    return 0;
                },
            .shape = [this](udop_call* call) { return examine(*call); }};
}

int NodeExam::examine(udop_call& call) {
    Specimen specimen = borrow_specimen(node_, call, host_);
    if (std::exchange(last_token_, call.firing) != call.firing) tokens_seen_++;
    const Depth least = tokens_seen_ > tokens_ ? Depth::none : Depth::glance;
    for (const Candidate& candidate : candidates_)
        candidate.examinee.tally().firings += least == Depth::none ? 0 : 1;

    result_ = {};
    if (!node_.split.empty()) {
        result_ = consult(specimen, least, [&](Candidate& candidate) {
            Result choice = candidate.exam->instance().choose_shape(specimen);
            candidate.examinee.report_strays(specimen, choice);
            return choice;
        });
        specimen.firing.extents = result_.extents;
        specimen.firing.label = result_.label;
    }
    if (result_.kind == Token::Kind::data) {
        if (!node_.split.empty()) specimen.firing.shapes = resolve_shapes(node_, result_.extents);
        specimen.domain = inside_rim(node_, split_extents(node_, specimen.firing.extents));
        result_ = examine_token(specimen, least == Depth::none ? least : depth_for(specimen));
        for (const Candidate& candidate : candidates_)
            if (candidate.steps_exam && least != Depth::none) candidate.steps_exam->examine(specimen);
    }
    if (result_.kind != Token::Kind::data) return result_.kind == Token::Kind::gap ? UDOP_SKIP : UDOP_END;
    std::ranges::copy(result_.extents, call.dimensions);
    call.label[result_.label.copy(call.label, UDOP_LABEL_SIZE - 1)] = '\0';
    return 0;
}

void NodeExam::deliver(const udop_call& call) {
    for (std::size_t output = 0; output < result_.outputs.size(); output++) {
        const BlockPtr block = std::move(result_.outputs[output]);
        copy_box(*block, *borrow_block(node_.outputs[output], call.outputs[output], host_), block->box());
    }
}

// The effort goes by bytes and not by the clock, so that a verdict does not depend on the machine's load.
Depth NodeExam::depth_for(const Specimen& specimen) {
    if (specimen.domain.empty() || full_firings_ >= tokens_ || full_bytes_ > tokens_ * 8 * mebibyte)
        return Depth::glance;
    full_firings_++;
    full_bytes_ += bytes_touched(node_, specimen, specimen.domain);
    return Depth::full;
}

Result NodeExam::examine_token(const Specimen& specimen, Depth depth) {
    if (depth == Depth::none || !node_.pure || specimen.domain.empty())
        return examine_all(specimen, depth, false);

    const bool is_large = specimen.domain.volume() > small_domain;
    const Box box = is_large ? window_of(specimen.domain) : specimen.domain;
    const long bytes = bytes_touched(node_, specimen, box);
    kept_samples_++;
    const bool keep = kept_samples_ <= 2 || (kept_samples_ <= 4 * tokens_ && kept_bytes_ < 256 * mebibyte);
    if (keep) kept_bytes_ += bytes;

    const Specimen small = excerpt(node_, specimen, box);
    Result result = is_large ? examine_all(specimen, depth, false) : examine_all(small, depth, keep);
    if (is_large) examine_all(small, depth, keep);
    // Once is enough, unless the tokens grow.
    if (!node_.inputs.empty() && bytes > 2 * varied_bytes_) {
        varied_bytes_ = bytes;
        examine_all(varied(node_, small), Depth::full, true);
    }
    return result;
}

Result NodeExam::examine_all(const Specimen& specimen, Depth depth, bool keep) {
    return consult(specimen, depth, [&](Candidate& candidate) {
        Result result = candidate.exam->examine(specimen, depth);
        if (keep) candidate.samples.push_back({specimen, result});
        return result;
    });
}

Result NodeExam::consult(const Specimen& specimen, Depth depth,
                         const std::function<Result(Candidate&)>& ask) {
    if (depth == Depth::none) return ask(candidates_.front());
    Candidate* reference = nullptr;
    std::optional<Result> chosen;
    std::optional<Yardstick> yardstick;
    for (Candidate& candidate : candidates_) {
        Examinee& examinee = candidate.examinee;
        if (specimen.made_up && (!examinee.subject.takes_made_up_data || examinee.has_findings())) continue;
        Result result = ask(candidate);
        if (!candidate.exam->is_comparable(specimen)) {
            if (!chosen) chosen = std::move(result);
        } else if (reference == nullptr) {
            reference = &candidate;
            chosen = std::move(result);
        } else {
            if (!yardstick)
                yardstick.emplace(
                    Yardstick::rounding(node_, specimen, *chosen, reference->exam->rerun(specimen)));
            const std::optional<Difference> difference = yardstick->check(result);
            if (!difference) continue;
            Finding finding = examinee.finding(Fault::disagrees, specimen, specimen.domain, *difference);
            finding.other_subject = reference->examinee.index;
            examinee.report(finding);
        }
    }
    return std::move(chosen).value_or(Result());
}

void NodeExam::replay_samples() {
    for (Candidate& candidate : candidates_) replay(candidate.examinee, std::exchange(candidate.samples, {}));
}

}  // namespace udop::examiner
