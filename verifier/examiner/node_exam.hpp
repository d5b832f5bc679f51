#pragma once

#include <memory>
#include <vector>

#include "verifier/examiner/exam.hpp"
#include "verifier/examiner/replay.hpp"
#include "verifier/examiner/steps_exam.hpp"

namespace udop::examiner {

/// Stands in for a node's kernel in the executor. It examines all the node's kernels on each token, compares
/// them with each other, and passes on the result of the first sound one.
class NodeExam {
public:
    /// Only the first `tokens` are examined.
    NodeExam(const Dataflow& flow, const std::vector<Examinee*>& examinees, long tokens);

    /// The node's stage must have one worker on the CPU, and a SHAPE function that reads every input.
    KernelCode code();
    /// Once the executor is done.
    void replay_samples();

private:
    struct Candidate {
        Examinee& examinee;
        std::unique_ptr<Exam> exam;
        std::unique_ptr<StepsExam> steps_exam;  ///< Null unless a call makes several iterations.
        std::vector<Sample> samples;
    };

    int examine(udop_call& call);
    void deliver(const udop_call& call);
    Depth depth_for(const Specimen& specimen);
    Result examine_token(const Specimen& specimen, Depth depth);
    /// Asks each kernel, reports those that disagree, and gives the answer of the first sound one.
    Result consult(const Specimen& specimen, Depth depth, const std::function<Result(Candidate&)>& ask);
    Result examine_all(const Specimen& specimen, Depth depth, bool keep);

    const Dataflow& flow_;
    const Node& node_;
    Memory& host_;
    long tokens_;
    std::vector<Candidate> candidates_;
    Result result_;

    long tokens_seen_ = 0;
    long last_token_ = -1;
    long full_firings_ = 0;
    long full_bytes_ = 0;
    long varied_bytes_ = 0;
    long kept_samples_ = 0;
    long kept_bytes_ = 0;
};

}  // namespace udop::examiner
