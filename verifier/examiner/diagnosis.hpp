#pragma once

#include "verifier/examiner/instance.hpp"

namespace udop::examiner {

/// Finds out why a PURE kernel misbehaved on a specimen, by changing one thing at a time, and reports it.
class Diagnosis {
public:
    /// `base` is the kernel's result for the whole domain, dense and among zeros.
    Diagnosis(Examinee& examinee, Instance& instance, const Specimen& specimen, const Result& base)
        : examinee_(examinee), instance_(instance), specimen_(specimen), base_(base) {}

    /// Tells whether it found a cause in how this box was staged, or in the kernel as a whole.
    bool explain(const Result& result, const Staging& staging);

    /// The kernel has a fault that would make all further evidence misleading.
    [[nodiscard]] bool is_hopeless() const { return hopeless_; }

private:
    bool keeps_state(const Result& result, const Staging& staging);
    bool ignores_strides();
    bool senses_poison(const Result& result, Staging staging);
    [[nodiscard]] const Port& port_at(int ordinal) const;

    Examinee& examinee_;
    Instance& instance_;
    const Specimen& specimen_;
    const Result& base_;
    const Node& node_ = examinee_.node;
    const int ports_ = static_cast<int>(node_.inputs.size() + node_.outputs.size());
    bool screened_ = false;
    bool hopeless_ = false;
};

/// The finding for outputs that differ between a call among zeros and one amid poison.
Finding undefined_output(const Examinee& examinee, const Specimen& specimen, const Result& among_zeros,
                         const Result& poisoned, Poison poison, const Difference& difference);

}  // namespace udop::examiner
