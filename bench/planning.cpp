// How far the schedulers are from brute force on small problems, and what planning a large one takes.
//
//     planning_bench [quality [FIRST_SEED [COUNT]] | scale]

#include <fmt/format.h>

#include <ctime>
#include <map>
#include <numeric>

#include "bench/planning_scale.hpp"
#include "embedder/embedder.hpp"
#include "scheduler/auto.hpp"
#include "scheduler/brute_force_testing.hpp"
#include "scheduler/greedy.hpp"
#include "scheduler/small_problems_testing.hpp"

namespace udop {
namespace {

/// By how many percent one scheduler's runs are longer than the shortest.
struct Distances {
    std::vector<double> percents;
    double worst = 0;
    unsigned worst_seed = 0;

    void add(double seconds, double best, unsigned seed) {
        percents.push_back(100 * (seconds / best - 1));
        if (percents.back() > worst) std::tie(worst, worst_seed) = std::tie(percents.back(), seed);
    }

    [[nodiscard]] std::string text() const {
        const double sum = std::accumulate(percents.begin(), percents.end(), 0.0);
        return fmt::format("{:6} {:8.2f}% {:8.2f}% {:6}", percents.size(),
                           sum / static_cast<double>(std::max<std::size_t>(percents.size(), 1)), worst,
                           worst_seed);
    }
};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Nothing if the cluster has too few cores for it.
std::optional<double> greedy_seconds(const SmallProblem& small) try {
    return embed(small.graph->app, schedule_greedy(small.graph->app, small.costs, small.cluster),
                 small.cluster)
        .seconds;
} catch (const DiagnosticError&) {
    return std::nullopt;
}

void measure_quality(unsigned first_seed, unsigned count) {
    std::map<std::string, std::pair<Distances, Distances>> rows;
    double planning_seconds = 0;
    int behind_greedy = 0;
    int unfinished = 0;
    for (unsigned seed = first_seed; seed < first_seed + count; seed++) {
        const SmallProblem small = SmallProblem::of_seed(seed);
        const Problem problem(small.graph->app, small.cluster);
        const double start = cpu_seconds();
        const double automatic =
            forecast_of(problem, schedule_auto(small.graph->app, small.costs, small.cluster));
        planning_seconds += cpu_seconds() - start;
        const std::optional<double> greedy = greedy_seconds(small);
        behind_greedy += greedy && *greedy * (1 + 1e-4) < automatic ? 1 : 0;
        const BruteForceResult found =
            brute_force(problem, small.costs, {.bound = automatic, .tolerance = 1e-3});
        unfinished += found.complete ? 0 : 1;
        const double best = found.seconds.value_or(automatic);
        const char* form =
            std::array{"chains", "diamonds", "cycles"}.at(static_cast<std::size_t>(small.form));
        for (const std::string& name :
             {fmt::format("{}, {}", form, small.tokens == 1 ? "one token" : "streams"),
              std::string("total")}) {
            rows[name].first.add(automatic, best, seed);
            if (greedy) rows[name].second.add(*greedy, best, seed);
        }
    }
    fmt::print("Longer than brute force's run, on seeds {} to {}\n{:20}{:>34}{:>34}\n", first_seed,
               first_seed + count - 1, "", "auto", "greedy");
    fmt::print("{0:20}  {1}  {1}\n", "", " plans      mean     worst   seed ");
    for (const auto& [name, row] : rows)
        fmt::print("{:20}  {}   {}\n", name, row.first.text(), row.second.text());
    fmt::print(
        "auto took {:.0f} ms for each, and lost to greedy on {}.\n"
        "Brute force is exact to 0.1%, but for {} that it left after a million forecasts.\n",
        1e3 * planning_seconds / count, behind_greedy, unfinished);
}

int run(const std::vector<std::string>& words) {
    constexpr unsigned problems = 1000;
    const auto number = [&](std::size_t index, unsigned otherwise) {
        return index < words.size() ? static_cast<unsigned>(std::stoul(words[index])) : otherwise;
    };
    if (!words.empty() && words[0] != "quality" && words[0] != "scale") {
        fmt::print(stderr, "usage: planning_bench [quality [FIRST_SEED [COUNT]] | scale]\n");
        return 2;
    }
    if (words.empty() || words[0] == "quality") measure_quality(number(1, 0), number(2, problems));
    if (words.empty() || words[0] == "scale") measure_scale();
    return 0;
}

}  // namespace
}  // namespace udop

int main(int argc, char** argv) try {
    return udop::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
    fmt::print(stderr, "planning_bench: {}\n", error.what());
    return 1;
}
