#include "codegen/straight_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/text.hpp"

namespace udop {

StraightCode straight_code(const Dataflow& flow, const std::vector<StraightRun>& runs,
                           const std::function<std::string(int node)>& symbol_of) {
    constexpr std::size_t most_calls = 100;  // More would be slow to compile, and no faster than a loop.
    std::string functions;
    std::vector<std::string> entries;
    for (const StraightRun& run : runs) {
        if (run.nodes.size() == 1 || run.nodes.size() > most_calls) continue;
        std::vector<std::string> calls;
        for (const int node : run.nodes) {
            const std::string symbol = symbol_of(node);
            calls.push_back(symbol.empty() ? fmt::format("relay.call({})", calls.size())
                                           : fmt::format("relay.call({}, {}.fire)", calls.size(), symbol));
        }
        const std::string function = fmt::format("straight_run_{}", entries.size());
        functions += fmt::format(
            "// One token's way through neighbours on core {} of host {}.\n"
            "static bool {}(const udop::Relay& given) {{\n"
            "    const udop::Relay relay = given;  // A copy can stay in registers.\n    return {};\n}}\n\n",
            run.worker.core, run.worker.host, function, fmt::join(calls, " &&\n           "));
        entries.push_back(fmt::format("\n        {{{}, {}}},", c_string(name_of(run, flow)), function));
    }
    if (entries.empty()) return {};
    return {"#include \"runtime/relay.hpp\"\n", functions,
            fmt::format(", {{{}\n    }}", fmt::join(entries, ""))};
}

}  // namespace udop
