#include "bench/planning_scale.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdlib>

#include "base/files.hpp"
#include "codegen/roles.hpp"
#include "model/planning/planning_testing.hpp"

namespace udop {
namespace {

constexpr int stages = 998;

struct Case {
    const char* name;
    std::string udop;
    long tokens;
    const char* keys = "";
    int layer = 1;  ///< How many nodes stand side by side, each fed by two of the layer before.

    [[nodiscard]] bool is_split() const { return udop == "Blur" || udop == "Mix"; }
};

struct Run {
    std::filesystem::path plan;
    double wall_seconds = 0;
    double cpu_seconds = 0;
    double megabytes = 0;
};

std::unique_ptr<TestGraph> graph_of(const Case& test) {
    const char* size = R"("params": {"M": 1048576})";
    std::string nodes = fmt::format(
        R"("source": {{"udop": "Emit", "count": {}, {}}}, "sink": {{"udop": "Drain"}},)", test.tokens, size);
    std::vector<std::string> edges{fmt::format("n{}.out sink.in", stages - 1)};
    for (int node = 0; node < stages; node++) {
        nodes += fmt::format(R"("n{}": {{"udop": "{}", {}}},)", node, test.udop,
                             test.is_split() ? test.keys : size);
        const auto feeder = [&](int shift) {
            const int place = (node % test.layer + shift) % test.layer;
            return node < test.layer ? "source"
                                     : fmt::format("n{}", (node / test.layer - 1) * test.layer + place);
        };
        edges.push_back(fmt::format("{}.out n{}.in", feeder(0), node));
        if (test.layer > 1) edges.push_back(fmt::format("{}.out n{}.other", feeder(1), node));
    }
    return std::make_unique<TestGraph>(nodes, edges);
}

/// A row for each width that profiling would give, and for the pinned one.
std::string costs_of(const Case& test) {
    std::string kernel = test.udop;
    kernel.front() = static_cast<char>(std::tolower(kernel.front()));
    std::string rows = R"({"node": "source", "kernel": "emit", "parallel": 1, "seconds": 1e-4},
                          {"node": "sink", "kernel": "drain", "parallel": 1, "seconds": 1e-4},)";
    std::vector<long> widths{80000};
    for (long width = 1; width < widths.front(); width *= 2) widths.push_back(width);
    for (int node = 0; node < stages; node++)
        for (const long width : widths)
            rows += fmt::format(R"({{"node": "n{}", "kernel": "{}", "parallel": {}, "seconds": {}}},)", node,
                                kernel, width, (1 + node % 7) / std::pow(width, test.is_split() ? 0.9 : 1));
    return fmt::format(R"({{"costs": [{}]}})", rows);
}

Run plan_with(const TestFolder& folder, const std::string& scheduler) {
    const char* given = std::getenv("UDOPC");
    std::vector<std::string> words{given != nullptr ? given : UDOPC_PATH,
                                   folder / "graph.json",
                                   "--hw",
                                   folder / "cluster.json",
                                   "--costs",
                                   folder / "costs.json",
                                   "--scheduler",
                                   scheduler,
                                   "--plan-only",
                                   "-o",
                                   folder / scheduler};
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    const std::filesystem::path messages = folder.write("messages", "");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages.c_str(), O_WRONLY, 0);
    const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        throw Error(
            fmt::format("{} failed with --scheduler {}\n{}", words[0], scheduler, read_file(messages)));
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    return {folder / scheduler / "plan.json",
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            seconds(usage.ru_utime) + seconds(usage.ru_stime),
            static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

std::size_t programs_of(const Json& plan) {
    Program program{.hosts = std::vector<std::string>(plan.at("hosts_used").integer())};
    for (const Json::Member& stage : plan.at("stages").object()) {
        std::vector<Worker>& workers = program.stages.emplace_back().workers;
        for (const Json& worker : stage.value.at("workers").array())
            workers.push_back({static_cast<int>(worker.at("host").integer())});
    }
    return roles_of(program).size();
}

}  // namespace

void measure_scale() {
    const std::vector<Case> cases{{"PURE chain, stream", "Map", 1'000'000},
                                  {"PURE layers, stream", "Join", 1'000'000, "", 20},
                                  {"SPLIT chain, stream", "Blur", 1'000'000},
                                  {"SPLIT chain, one token", "Blur", 1},
                                  {"SPLIT chain, 64 pinned", "Blur", 1'000'000, R"("parallel": 64)"},
                                  {"SPLIT layers, stream", "Mix", 1'000'000, "", 20},
                                  {"SPLIT layers, one token", "Mix", 1, "", 20}};
    // The plans are read last, since a child's peak memory starts from its parent's.
    std::vector<std::unique_ptr<TestGraph>> graphs;
    std::vector<std::pair<Run, Run>> runs;
    for (const Case& test : cases) {
        const TestFolder& folder = graphs.emplace_back(graph_of(test))->folder;
        folder.write("costs.json", costs_of(test));
        folder.write(
            "cluster.json",
            R"({"hosts": [{"count": 10000, "names": "n[00001-10000]", "cores": 8, "memory": "256GiB"}]})");
        runs.emplace_back(plan_with(folder, "auto"), plan_with(folder, "greedy"));
    }
    fmt::print(
        "\n1,000 nodes on 10,000 hosts of 8 cores, by auto\n{:24} {:>7} {:>7} {:>7} {:>6} {:>8} {:>15}\n", "",
        "wall s", "CPU s", "MB", "hosts", "programs", "run / greedy's");
    for (std::size_t index = 0; index < cases.size(); index++) {
        const auto& [automatic, greedy] = runs[index];
        const Json plan = Json::parse(read_file(automatic.plan));
        fmt::print("{:24} {:7.2f} {:7.2f} {:7.0f} {:6} {:8} {:15.3f}\n", cases[index].name,
                   automatic.wall_seconds, automatic.cpu_seconds, automatic.megabytes,
                   plan.at("hosts_used").integer(), programs_of(plan),
                   plan.at("seconds").real() / Json::parse(read_file(greedy.plan)).at("seconds").real());
    }
}

}  // namespace udop
