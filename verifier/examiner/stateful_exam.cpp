#include <deque>

#include "verifier/examiner/diagnosis.hpp"
#include "verifier/examiner/exam.hpp"

namespace udop::examiner {
namespace {

/// Two copies work among zeros and two amid poison. The poison is blamed only if each pair agrees throughout,
/// since such a kernel may well draw random numbers or read the clock.
class StatefulExam final : public Exam {
public:
    explicit StatefulExam(Examinee& examinee) : Exam(examinee) {
        for (int copy = 1; examinee.subject.runs_in_copies && copy < copies_needed(examinee.node); copy++)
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
        constexpr std::array poisons{Poison::pattern, Poison::high, Poison::pattern, Poison::low};
        const Conditions amid_poison{{.poison = poisons.at(firings_++ % poisons.size()), .flush_end = true}};
        const Result again = spares_[0].compute(specimen, specimen.domain);
        const Result poisoned = spares_[1].compute(specimen, specimen.domain, amid_poison);
        const Result poisoned_again = spares_[2].compute(specimen, specimen.domain, amid_poison);
        examinee_.report_strays(specimen, poisoned);

        Yardstick yardstick = Yardstick::exact(examinee_.node, base);
        if (yardstick.check(again) || Yardstick::exact(examinee_.node, poisoned).check(poisoned_again))
            examinee_.tally().irreproducible = true;
        const bool strayed = !base.strays.empty() || !poisoned.strays.empty();
        const std::optional<Difference> difference = yardstick.check(poisoned);
        if (!difference || suspicion_) return;
        Finding finding =
            undefined_output(examinee_, specimen, base, poisoned, amid_poison.staging.poison, *difference);
        if (!strayed || finding.fault == Fault::leaves_unwritten) suspicion_ = std::move(finding);
    }

    std::deque<Instance> spares_;
    std::optional<Finding> suspicion_;
    std::size_t firings_ = 0;
};

}  // namespace

std::unique_ptr<Exam> make_stateful_exam(Examinee& examinee) {
    return std::make_unique<StatefulExam>(examinee);
}

}  // namespace udop::examiner
