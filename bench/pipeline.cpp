// Times udop::Pipeline on chains of 1 to 8 stages, beside OpenCL written by hand and beside an even mapping.
//
//     pipeline_bench [chains | mapping] [TURNS]

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <utility>

#include "bench/pipeline_by_hand.hpp"
#include "runtime/stopwatch.hpp"

namespace udop::bench {
namespace {

// With one work-item it is a single-threaded recurrence. With one for each word it is data-parallel.
constexpr const char* program = R"(
__kernel void stage(__global const uint* in, __global uint* out, uint words, int rounds) {
    uint x = 0;
    for (uint i = get_global_id(0); i < words; i += get_global_size(0)) {
        x += in[i];
        for (int round = 0; round < rounds; round++) x = (x ^ x >> 15) * 2654435761u + 1;
        out[i] = x;
    }
})";

struct Workload {
    std::size_t block_bytes = 0;
    long blocks = 0;
    std::vector<int> rounds;
    std::vector<std::size_t> work_items;
};

struct Run {
    double seconds = 0;
    double planning_seconds = 0;
    std::uint64_t checksum = 0;
};

using Runner = std::function<Run(const Chain&)>;

Run run_once(const Workload& work, const Runner& runner) {
    std::vector<std::uint32_t> block(work.block_bytes / sizeof(std::uint32_t));
    std::iota(block.begin(), block.end(), 0);
    std::uint64_t checksum = 0;
    long sent = 0;
    const auto read = [&](void* data, std::size_t room) -> std::size_t {
        if (sent == work.blocks) return 0;
        block.front() = sent++;
        std::memcpy(data, block.data(), room);
        return room;
    };
    const auto write = [&](const void* data, std::size_t bytes) {
        const auto* words = static_cast<const std::uint32_t*>(data);
        const std::size_t count = bytes / sizeof *words;
        checksum = std::accumulate(words, words + count, checksum * 31);
    };
    Run run = runner({program, work.block_bytes, work.work_items.front(), work.rounds, read, write});
    run.checksum = checksum;
    return run;
}

/// An even mapping gives each device as many neighbouring stages.
Runner library(const Workload& work, bool maps_evenly, bool shows_plan = false) {
    return [=](const Chain& chain) {
        const Stopwatch planning;
        Pipeline pipeline;
        pipeline.addProgram(chain.program)
            .addInputStream("in", chain.read)
            .addOutputStream("out", chain.write);
        std::string last = "in";
        for (std::size_t stage = 0; stage < work.rounds.size(); stage++) {
            const std::string name = "stage" + std::to_string(stage + 1);
            pipeline.addKernel(name, "stage", work.work_items[stage],
                               {work.block_bytes / sizeof(std::uint32_t), work.rounds[stage]});
            pipeline.connect(std::exchange(last, name), name, work.block_bytes);
            if (maps_evenly)
                pipeline.place(name,
                               static_cast<int>(stage * Pipeline::devices().size() / work.rounds.size()));
        }
        const std::string plan = pipeline.connect(last, "out", work.block_bytes).plan();
        if (shows_plan) std::puts(plan.substr(0, plan.find("\nring")).c_str());
        const double planning_seconds = planning.seconds();
        const Stopwatch running;
        pipeline.execute();
        return Run{running.seconds(), planning_seconds};
    };
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Runs them in turns, and prints the first's times and its speed beside each other's.
void compare(const std::string& title, const Workload& work, const std::vector<Runner>& runners, int turns) {
    std::vector<double> seconds, planning;
    std::vector<std::vector<double>> ratios(runners.size() - 1);
    for (int turn = 0; turn < turns; turn++) {
        const Run ours = run_once(work, runners.front());
        seconds.push_back(ours.seconds);
        planning.push_back(ours.planning_seconds);
        for (std::size_t other = 0; other < ratios.size(); other++) {
            const Run theirs = run_once(work, runners[other + 1]);
            if (theirs.checksum != ours.checksum)
                throw std::runtime_error("the results of " + title + " differ");
            ratios[other].push_back(theirs.seconds / ours.seconds);
        }
    }
    std::printf("%-24s %9.3f %9.2f", title.c_str(), 1e3 * median(seconds) / static_cast<double>(work.blocks),
                median(planning));
    for (const std::vector<double>& some : ratios)
        std::printf("  %5.2f (%.2f to %.2f)", median(some), std::ranges::min(some), std::ranges::max(some));
    std::puts("");
    std::fflush(stdout);
}

void time_chains(int turns) {
    constexpr int rounds = 4;
    std::puts("stages, block             ms/block  planning  beside by hand        beside sequential");
    for (const std::size_t kilobytes : {400, 4000}) {
        for (std::size_t stages = 1; stages <= 8; stages++) {
            const long blocks = std::max<long>(40, 400'000 / (kilobytes * stages));
            const Workload work{kilobytes * 1000, blocks, std::vector(stages, rounds),
                                std::vector<std::size_t>(stages, 1)};
            compare(
                std::to_string(stages) + ", " + std::to_string(kilobytes) + " KB", work,
                {library(work, false), [](const Chain& chain) { return Run{run_pipelined_by_hand(chain)}; },
                 [](const Chain& chain) { return Run{run_sequentially(chain)}; }},
                turns);
        }
    }
}

void time_mappings(int turns) {
    if (Pipeline::devices().size() < 2) {
        std::puts("Mappings need two devices. PoCL has two with POCL_DEVICES='pthread pthread'.");
        return;
    }
    constexpr std::size_t bytes = 400'000, all = bytes / sizeof(std::uint32_t);
    const std::vector<std::pair<std::string, Workload>> cases{
        {"serial, 12:1:1:1", {bytes, 200, {24, 2, 2, 2}, {1, 1, 1, 1}}},
        {"parallel, 1:1:16:16", {bytes, 200, {4, 4, 64, 64}, {all, all, all, all}}},
        {"serial, then parallel", {bytes, 200, {1, 1, 64, 64}, {1, 1, all, all}}}};
    for (const auto& [title, work] : cases)
        run_once({work.block_bytes, 1, work.rounds, work.work_items}, library(work, false, true));
    std::puts("stages                    ms/block  planning  beside an even mapping");
    for (const auto& [title, work] : cases)
        compare(title, work, {library(work, false), library(work, true)}, turns);
}

}  // namespace
}  // namespace udop::bench

int main(int argc, char** argv) try {
    const std::string part = argc > 1 ? argv[1] : "chains";
    const int turns = std::max(1, argc > 2 ? std::stoi(argv[2]) : 5);
    if (part != "chains" && part != "mapping") throw std::runtime_error("the parts are chains and mapping");
    (part == "chains" ? udop::bench::time_chains : udop::bench::time_mappings)(turns);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
