// libFuzzer's entry points. `--parser=NAME` chooses the target, since libFuzzer leaves such flags alone.
#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <span>

#include "fuzz/targets.hpp"

namespace {

using Target = void (*)(std::string_view);

Target chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace udop::fuzz;
    const std::map<std::string, Target> targets{{"annotations", annotations},
                                                {"signatures", signatures},
                                                {"expression", expression},
                                                {"graph", graph},
                                                {"cluster", cluster},
                                                {"npy", npy},
                                                {"csv", csv},
                                                {"trace", trace}};
    for (const char* word : std::span(*argv, *argc))
        for (const auto& [name, target] : targets)
            if (word == "--parser=" + name) chosen = target;
    if (chosen != nullptr) return 0;
    fmt::print(stderr, "udop-fuzz: name a parser, as in --parser=graph\n");
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
