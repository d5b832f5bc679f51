#pragma once

#include "verifier/examiner/examinee.hpp"

namespace udop::examiner {

/// A specimen that owns its blocks, and what a kernel made of it.
struct Sample {
    Specimen specimen;
    Result result;
};

/// Looks for state in a PURE kernel that no repeated call has shown. A fresh copy of it gets the samples last
/// to first, then one of them over and over, and then two at once on two workers.
void replay(Examinee& examinee, const std::vector<Sample>& samples);

}  // namespace udop::examiner
