#pragma once

#include "verifier/roster.hpp"

namespace udop {

/// Says what was found, at the kernel's place. It is a warning if only made-up data showed
/// it, and data that the kernel was not written for could explain it.
Diagnostic word_finding(const examiner::Finding& finding, const Application& app, const Roster& roster);

}  // namespace udop
