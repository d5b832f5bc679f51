#include "udopc/explain.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "embedder/plan_json.hpp"

namespace udop {

int explain(CompileOptions compiling, const ExplainOptions& options) {
    compiling.output.clear();
    Toolchain toolchain = find_toolchain();
    const std::optional<Planned> planned = make_plan(compiling, toolchain);
    if (!planned) return EXIT_FAILURE;
    const Json plan = plan_json(planned->input.app, planned->plan);
    if (options.json) {
        fmt::print("{}", plan.dump());
        return EXIT_SUCCESS;
    }
    fmt::print("The period is {:.3g} s.\n", planned->plan.period);
    for (const Json::Member& stage : plan.at("stages").object())
        if (options.nodes.empty() || std::ranges::count(options.nodes, stage.key) > 0)
            fmt::print("{}: {} on {} workers, {:.3g} s\n", stage.key, stage.value.at("kernel").string(),
                       stage.value.at("parallel").integer(), stage.value.at("seconds").real());
    return EXIT_SUCCESS;
}

}  // namespace udop
