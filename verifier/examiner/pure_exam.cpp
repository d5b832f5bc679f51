#include "verifier/examiner/exam.hpp"
#include "verifier/examiner/trials.hpp"

namespace udop::examiner {
namespace {

class PureExam final : public Exam {
public:
    using Exam::Exam;

    Result examine(const Specimen& specimen, Depth depth) override {
        Result base = instance_.compute(specimen, specimen.domain);
        if (depth == Depth::none || specimen.domain.empty() || !is_comparable(specimen)) return base;
        run_trials(*this, specimen, base,
                   depth == Depth::full ? cuttings_of(specimen.domain, rounds_++) : std::vector<Cutting>());
        return base;
    }

    [[nodiscard]] bool is_comparable(const Specimen& specimen) const override {
        return specimen.made_up ? !examinee_.has_findings() : examinee_.is_sound();
    }

    Yardstick::Rerun rerun(const Specimen& specimen) override {
        if (!examinee_.subject.takes_made_up_data) return nullptr;
        return [this, &specimen](unsigned seed) {
            return instance_.compute(jittered(examinee_.node, specimen, seed), specimen.domain);
        };
    }

    void finish() override { instance_.finish(); }

private:
    unsigned rounds_ = 0;
};

}  // namespace

std::unique_ptr<Exam> make_pure_exam(Examinee& examinee) { return std::make_unique<PureExam>(examinee); }

}  // namespace udop::examiner
