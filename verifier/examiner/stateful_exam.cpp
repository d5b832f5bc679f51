#include <deque>

#include "verifier/examiner/diagnosis.hpp"
#include "verifier/examiner/exam.hpp"

namespace udop::examiner {
namespace {

/// Two copies work among zeros and two amid each poison. Poison is blamed only if each pair agrees throughout,
/// since such a kernel may well draw random numbers or read the clock.
class StatefulExam final : public Exam {
public:
    explicit StatefulExam(Examinee& examinee) : Exam(examinee) {
        for (int copy = 1; examinee.subject.runs_in_copies && copy < stateful_copies; copy++)
            spares_.emplace_back(examinee, copy);
    }

    Result examine(const Specimen& specimen, Depth depth) override {
        Result base = instance_.compute(specimen, specimen.domain);
        examinee_.report_strays(specimen, base);
        if (depth != Depth::none && !spares_.empty()) compare_copies(specimen, base);
        return base;
    }

    [[nodiscard]] bool is_comparable(const Specimen& /*specimen*/) const override {
        return !spares_.empty() && !examinee_.tally().irreproducible && !suspicion_ && examinee_.is_sound();
    }

    Yardstick::Rerun rerun(const Specimen& /*specimen*/) override { return nullptr; }

    void finish() override {
        if (suspicion_ && !examinee_.tally().irreproducible) examinee_.report(*suspicion_);
        instance_.finish();
        for (Instance& spare : spares_) spare.finish();
    }

private:
    void compare_copies(const Specimen& specimen, const Result& base) {
        auto spare = spares_.begin();
        expect_same(base, spare++->compute(specimen, specimen.domain));
        for (const Poison poison : harsh_poisons) {
            const Conditions conditions{{.poison = poison, .flush_end = true}};
            const Result poisoned = spare++->compute(specimen, specimen.domain, conditions);
            expect_same(poisoned, spare++->compute(specimen, specimen.domain, conditions));
            examinee_.report_strays(specimen, poisoned);
            if (suspicion_ || !examinee_.is_sound()) continue;
            if (const auto difference = Yardstick::exact(examinee_.node, base).check(poisoned))
                suspicion_ = undefined_output(examinee_, specimen, base, poisoned, poison, *difference);
        }
    }

    void expect_same(const Result& first, const Result& second) {
        if (Yardstick::exact(examinee_.node, first).check(second)) examinee_.tally().irreproducible = true;
    }

    std::deque<Instance> spares_;
    std::optional<Finding> suspicion_;
};

}  // namespace

std::unique_ptr<Exam> make_stateful_exam(Examinee& examinee) {
    return std::make_unique<StatefulExam>(examinee);
}

}  // namespace udop::examiner
