#include "udopc/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

namespace udop {

int verify(const InputOptions& input_options, const VerifyOptions& options) {
    Toolchain toolchain = start_building();
    Diagnostics diagnostics;
    const std::optional<Input> input = load_input(input_options, toolchain, true, diagnostics);
    if (!report(diagnostics)) return EXIT_FAILURE;

    const Verification verification =
        verify_kernels(input->app, input->candidates, input->cluster, toolchain, options);
    const bool passed = report(verification.findings);
    for (const std::string& line : verification.left_out) fmt::print(stderr, "note: {}\n", line);
    if (!verification.never_run.empty())
        fmt::print(stderr, "note: not checked, since sinks and nodes with EFFECTS are never run: {}\n",
                   fmt::join(verification.never_run, ", "));
    if (!passed) return EXIT_FAILURE;

    for (const std::string& line : verification.checked) fmt::print(stderr, "checked {}\n", line);
    if (verification.checked.empty()) fmt::print(stderr, "no kernel was checked\n");
    return EXIT_SUCCESS;
}

}  // namespace udop
