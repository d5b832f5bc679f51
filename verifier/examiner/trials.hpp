#pragma once

#include "verifier/examiner/boxes.hpp"
#include "verifier/examiner/exam.hpp"

namespace udop::examiner {

/// Computes a specimen in each of these ways, as far as that is affordable, and reports whatever keeps the
/// kernel from giving `base`, its result for the whole domain.
void run_trials(Exam& exam, const Specimen& specimen, const Result& base,
                const std::vector<Cutting>& cuttings);

}  // namespace udop::examiner
