#pragma once

#include <chrono>

#include "base/program.hpp"
#include "toolchain/scratch_folder.hpp"
#include "verifier/roster.hpp"
#include "verifier/verifier.hpp"

namespace udop {

/// What the examiner made of a trial.
struct Sitting {
    std::vector<examiner::Subject> subjects;  ///< With what each did not survive.
    examiner::Report report;
};

/// The examiner's program, built with the roster's kernels in a scratch folder of its own.
class ExaminerProgram {
public:
    using Seconds = std::chrono::duration<double>;

    /// Throws Error.
    ExaminerProgram(const Application& app, const Roster& roster, const Toolchain& toolchain,
                    const VerifyOptions& options);

    /// Runs a trial in which each source may emit so many tokens. Whenever a kernel ends the process, that is
    /// noted and the trial starts again without the cause. Gives nothing if one run outlasts the limit.
    [[nodiscard]] std::optional<Sitting> sit(long source_tokens, std::optional<Seconds> limit) const;

private:
    [[nodiscard]] Program trial_program(const std::vector<examiner::Subject>& subjects,
                                        long source_tokens) const;

    const Application& app_;
    const Roster& roster_;
    VerifyOptions options_;
    ScratchFolder folder_;
    std::filesystem::path program_;
};

}  // namespace udop
