#pragma once

#include "verifier/examiner/bench.hpp"

namespace udop::examiner {

/// One worker of a kernel, set up and ready to be called on guarded arrays.
class Instance {
public:
    /// Instances of one `copy` share their static variables.
    Instance(Examinee& examinee, int copy);
    void finish();

    /// For a SPLIT node: a result without outputs, with what the SHAPE function chose.
    Result choose_shape(const Specimen& specimen);

    /// Calls the kernel for a box: once, unless its REQUIRE or the size of the arrays forbids that.
    /// Without SPLIT, the SHAPE function is called first.
    Result compute(const Specimen& specimen, const Box& box, const Conditions& conditions = {});

    /// The boxes that `compute` would call it for.
    [[nodiscard]] std::vector<Box> pieces_of(const Specimen& specimen, const Box& box) const;

    /// Calls the kernel on the specimen's own blocks and on those of `result`, without guards or a watch.
    /// Nothing is written if the extents turn out to differ from the result's. Throws Error.
    void compute_unguarded(const Specimen& specimen, Result& result);

private:
    Result call(const Specimen& specimen, const Box& box, const Conditions& conditions);
    Result apply_shape(Firing& firing);
    void watch(Finding context, const std::function<void()>& work);

    Examinee& examinee_;
    const Node& node_;
    const KernelCode& code_;
    bool is_spare_;
    KernelCaller caller_;
};

/// A result with room for a box's outputs, and its reductions at their identities.
Result blank_result(const Examinee& examinee, const Firing& firing, const Box& box);

}  // namespace udop::examiner
