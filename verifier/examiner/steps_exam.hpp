#pragma once

#include <map>

#include "verifier/examiner/exam.hpp"

namespace udop::examiner {

/// Checks that one call of a STEPS kernel gives what as many single steps do, and reads no further than it may.
class StepsExam {
public:
    /// `single` examines the kernel's single steps.
    StepsExam(const Dataflow& flow, Exam& single);

    /// The specimen's blocks must hold its arrays whole. Only the first few specimens are looked at.
    void examine(const Specimen& specimen);
    void finish();

private:
    /// A PURE kernel in calls of one length, with the halos that those have.
    struct Deepened {
        Deepened(const Examinee& original, const Node& node) : examinee(original, node) {}

        Examinee examinee;
        std::unique_ptr<Exam> exam = make_pure_exam(examinee);
    };

    [[nodiscard]] std::vector<long> lengths_from(long iteration) const;
    void compare(const Specimen& specimen, long steps, Depth depth);
    Result one_by_one(Specimen specimen, long steps);
    [[nodiscard]] Specimen carried(const Specimen& specimen, const Result& result) const;
    Exam& deepened_for(long steps);

    const Dataflow& flow_;
    Exam& single_;
    Examinee& examinee_ = single_.examinee();
    const Node& node_ = examinee_.node;
    std::map<long, Deepened> deepened_;
    // For a kernel with state: two more copies, which see the same iterations.
    std::optional<Instance> walker_;
    std::optional<Instance> leaper_;
    int specimens_ = 0;
};

}  // namespace udop::examiner
